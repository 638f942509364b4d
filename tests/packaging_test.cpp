// What is installed beside the command: the example program, the schemas, the man page and the completion.
#include "support/support.h"

using namespace tehon;

namespace {

const Path kMade = Path(TEHON_BUILD) / "packaging";

}  // namespace

TEST_CASE("an installed tehon renders from any folder, and the example program builds against it") {
    const Sandbox box;
    const Finished installed =
        box.run(fmt::format("cmake --install {} --prefix 'my prefix' && cd / && \"$OLDPWD/my "
                            "prefix/bin/tehon\" render \"$OLDPWD/my prefix/share/tehon/scenes/sdf.toml\" "
                            "--size 16x9 -o \"$OLDPWD/a.png\"",
                            quote(TEHON_BUILD)));
    CAPTURE(installed.err);
    CHECK(installed.code == 0);
    CHECK_HOLDS(box.run("ldd 'my prefix/bin/tehon'").out, "my prefix/");
    if (TEHON_SANITIZE != 0) return;
    const Finished built = box.run(
        "cp -r my*/share/tehon/examples . && cmake -S examples -B made -G Ninja "
        "\"-DCMAKE_PREFIX_PATH=$PWD/my prefix\" && cmake --build made");
    CAPTURE(built.out, built.err);
    REQUIRE(built.code == 0);
    CHECK(box.run("made/golden_test examples/golden_test.toml").code == 0);
    CHECK(box.run("made/golden_test examples/golden_test.toml lights.sun.intensity=3.1").code == 1);
    CHECK_HOLDS(box.run("made/golden_test absent.toml").err, "no such file");
}

TEST_CASE("the schemas take every scene and suite that we have, and refuse a mistake") {
    const Sandbox box;
    box.write("validate.py", R"(
import json, sys, tomllib, jsonschema
for path in sys.argv[2:]:
    document = tomllib.load(open(path, "rb"))
    jsonschema.validate(document, json.load(open(f"{sys.argv[1]}/{'suite' if 'cases' in document else 'scene'}.schema.json")))
)");
    const std::string validate = "/usr/bin/python3 validate.py " + quote(source_path("schema"));
    const Finished result = box.run(fmt::format(
        "{0} {1}/scenes/*.toml {1}/tests/gpu/scenes/*.toml {1}/tests/gpu/suite.toml {1}/examples/*.toml",
        validate, quote(source_path(""))));
    CAPTURE(result.err);
    CHECK(result.code == 0);
    for (const char* mistake : {"fog.stpes = 4", "render.mode = 'pth'", "lights.a.position = [1, 2]",
                                "fog.steps = 0", "materials.a.stencil.comp = 'less'",
                                "cases.a.format = 'exr'", "cases.a = { scene = 'a', tolerance.flop = 1 }"}) {
        box.write("wrong.toml", mistake);
        CHECK_HOLDS(box.run(validate + " wrong.toml").err, "ValidationError");
    }
}

TEST_CASE("the completion offers commands, options and their values") {
    const Sandbox box;
    const auto completed = [&](const std::string& words) {
        box.write(
            "try.bash",
            fmt::format(
                "source {}\nCOMP_WORDS=(tehon {})\nCOMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))\n"
                "_tehon tehon \"${{COMP_WORDS[-1]}}\" \"${{COMP_WORDS[-2]}}\"\necho \"${{COMPREPLY[@]}}\"",
                quote(kMade / "tehon.bash"), words));
        return box.run("bash try.bash").out;
    };
    CHECK(completed("ba") == "bake batch\n");
    CHECK(completed("render a.toml --s") == "--size --samples --seed --shard --slurm --sbatch\n");
    CHECK(completed("render a.toml --mode p") == "path\n");
    CHECK(completed("render a") == "\n");
}

TEST_CASE("the reference pages and the schemas are those that the build makes") {
    for (const Path file :
         {"docs/commands.md", "docs/keys.md", "schema/scene.schema.json", "schema/suite.schema.json"}) {
        INFO(file.string() + " is stale; run: cmake --build build --target reference");
        const bool is_fresh = read_bytes(source_path(file)) == read_bytes(kMade / file.filename());
        CHECK(is_fresh);
    }
    CHECK_HOLDS(read_bytes(kMade / "tehon.1"), ".B \\-\\-frames A\\-B\n");
}
