// The first kernel of the course's Apple chapters, on a real GPU: swift add_ten.swift
// UNTESTED: this has not been run on a Mac.
import Metal

let source = """
    #include <metal_stdlib>
    kernel void add_ten(device float *out [[buffer(0)]], device const float *a [[buffer(1)]],
                        uint i [[thread_position_in_grid]]) {
        out[i] = a[i] + 10;
    }
    """

let device = MTLCopyAllDevices()[0]
let library = try device.makeLibrary(source: source, options: nil)
let pipeline = try device.makeComputePipelineState(function: library.makeFunction(name: "add_ten")!)

let count = 8
let bytes = count * MemoryLayout<Float>.size
let a = device.makeBuffer(bytes: (0..<count).map { Float($0) }, length: bytes, options: [])!
let out = device.makeBuffer(length: bytes, options: [])!

let queue = device.makeCommandQueue()!
let commands = queue.makeCommandBuffer()!
let encoder = commands.makeComputeCommandEncoder()!
encoder.setComputePipelineState(pipeline)
encoder.setBuffer(out, offset: 0, index: 0)
encoder.setBuffer(a, offset: 0, index: 1)
encoder.dispatchThreadgroups(
    MTLSize(width: 1, height: 1, depth: 1),
    threadsPerThreadgroup: MTLSize(width: count, height: 1, depth: 1))
encoder.endEncoding()
commands.commit()
commands.waitUntilCompleted()

// The CPU reads the very pages that the GPU wrote.
let results = out.contents().bindMemory(to: Float.self, capacity: count)
print((0..<count).map { results[$0] })
