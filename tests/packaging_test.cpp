// What is installed beside the command: the example program, the schemas, the man page and the completion.
#include <regex>

#include "support/support.h"

using namespace tehon;

namespace {

const Path kMade = Path(TEHON_BUILD) / "packaging";

/// The names that an error offers in place of a wrong one.
std::vector<std::string> offered_in(const std::string& message) {
    std::smatch match;
    CAPTURE(message);
    REQUIRE(std::regex_search(message, match, std::regex(R"(known here: (.*)\))")));
    std::vector<std::string> names;
    for (const std::string& name : split(match.str(1), ',')) names.emplace_back(trim(name));
    return names;
}

/// The schema of a dotted key.
Json schema_at(const Json& root, const std::string& key) {
    Json at = root;
    for (const std::string& step : split(key + ".", '.')) {
        while (at.contains("$ref") || at.contains("anyOf")) {
            const auto is_table = [](const Json& choice) { return choice.contains("properties"); };
            at = at.contains("$ref")
                     ? Json(root.at(Json::json_pointer(at["$ref"].get<std::string>().substr(1))))
                     : Json(at["anyOf"][is_table(at["anyOf"][1]) ? 1 : 0]);
        }
        if (!step.empty())
            at = Json(at.contains("properties") ? at["properties"].at(step) : at.at("additionalProperties"));
    }
    return at;
}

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
                                "cases.a = { scene = 'a', tolerance.flop = 1 }"}) {
        box.write("wrong.toml", mistake);
        CHECK_HOLDS(box.run(validate + " wrong.toml").err, "ValidationError");
    }
    CHECK(box.run("cp " + quote(source_path("schema/make_schemas.py")) +
                  " . && /usr/bin/python3 make_schemas.py")
              .code == 0);
    for (const std::string name : {"scene.schema.json", "suite.schema.json"})
        CHECK(read_bytes(box / name) == read_bytes(source_path("schema/" + name)));
}

TEST_CASE("the scene schema has every key and every choice that the readers know") {
    const Sandbox box;
    const Json root = Json::parse(read_bytes(source_path("schema/scene.schema.json")));
    box.write("a.toml", "# All comes from the settings.");
    box.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
    box.write("a.hlsl", "float DistanceFunction(float3 p) { return p.x; }");
    box.write("frag.hlsl", "float4 frag(Varyings v) { return 1; }");
    box.write("a.exr", make_image(1, 1, [](int, int) { return Vec3f(0); }));
    std::vector<std::pair<std::string, std::string>> tables = {
        {"render", "render={}"},
        {"camera", "camera.position=[0,0,0]"},
        {"environment", "time=0"},
        {"shadows", "time=0"},
        {"distance_fog", "distance_fog.end=9"},
        {"lights.a", "lights.a={type='spot',mode='mixed',position=[0,0,0],direction=[0,0,1],cone=[1,2]}"},
        {"lights.a", "lights.a={type='directional',direction=[0,0,1]}"},
        {"objects.a", "objects.a.mesh='a.obj'"},
        {"objects.a", "objects.a.sdf='a.hlsl'"},
        {"objects.a.march", "objects.a.sdf='a.hlsl'"},
        {"objects.a.truth", "objects.a.sdf='a.hlsl'"},
        {"objects.a.particles", "objects.a.particles.positions=[[0,0,0]]"},
        {"probes", "probes={min=[0,0,0],max=[1,1,1]}"},
        {"fog", "fog={scattering=1,extinction=1}"},
        {"materials.a", "materials.a={type='custom',shader='frag.hlsl'}"},
        {"materials.a.outline", "materials.a.outline.width=1"},
        {"materials.a.texture", "materials.a.texture.file='a.exr'"}};
    for (const std::string& type : offered_in(box.error_of("a.toml", {"materials.a.type=zzzzzzzz"}))) {
        if (type != "custom") tables.emplace_back("materials.a", "materials.a.type=" + type);
    }
    for (const auto& [path, setting] : tables) {
        CAPTURE(path, setting);
        for (const std::string& key : offered_in(box.error_of("a.toml", {setting, path + ".zzzzzzzz=1"}))) {
            CAPTURE(key);
            REQUIRE(schema_at(root, path)["properties"].contains(key));
            const Json schema = schema_at(root, fmt::format("{}.{}", path, key)),
                       choices = schema.value("items", schema).value("enum", Json());
            if (choices.is_null() || key == "shape") continue;
            const std::vector<std::string> known =
                offered_in(box.error_of("a.toml", {setting, fmt::format("{}.{}=zzzzzzzz", path, key)}));
            std::set<std::string> listed = choices;
            listed.erase("all");
            CHECK(listed == std::set(known.begin(), known.end()));
        }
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

TEST_CASE("the reference of commands is the one that the build makes") {
    CHECK(read_bytes(source_path("docs/commands.md")) == read_bytes(kMade / "commands.md"));
    CHECK_HOLDS(read_bytes(kMade / "tehon.1"), ".B \\-\\-frames A\\-B\n");
}
