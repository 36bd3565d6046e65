/* The files through which programs find the virtual GPU. */
#ifndef LW_CLI_VGPU_TREE_H
#define LW_CLI_VGPU_TREE_H

/* Fills a folder that stands in for parts of /dev and /sys. Returns 0 or an errno. */
int cli_vgpu_plant(const char *root);
void cli_vgpu_uproot(const char *root);

#endif
