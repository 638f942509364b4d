"""The meshes and textures that the files in scenes/ refer to, generated when they are first needed."""
