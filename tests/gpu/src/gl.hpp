#pragma once

// glvnd's libOpenGL exports every core function, so no loader is needed.
#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
