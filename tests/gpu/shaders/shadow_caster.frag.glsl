// A shadow caster writes only its depth.

void main() {}
