#include "cli/run.h"

int main(int argc, char** argv) { return tehon::run_command(argc, argv); }
