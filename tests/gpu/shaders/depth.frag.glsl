// A shadow caster, or a mesh in the prepass, writes only its depth.

void main() {}
