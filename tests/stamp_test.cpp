// What makes a golden out of date, and what does not.
#include "workflow/jobs/stamp.h"

#include "support/support.h"
#include "workflow/regression/suite.h"

using namespace tehon;

namespace {

struct StampedProject : Sandbox {
    explicit StampedProject(const std::string& flags = "") {
        write("p/scenes/a.obj", "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n");
        write("p/scenes/a.toml",
              "render.size = [8, 8]\nenvironment.color = 1\nobjects.a.mesh = 'a.obj'\nobjects.b.shape = "
              "'quad'\n");
        write("p/suite.toml", "cases.a = { scene = 'scenes/a.toml', set = { time = 3 } }");
        REQUIRE(run("tehon batch \"$PWD/p/suite.toml\" -o \"$PWD/p/golden\" " + flags).code == 0);
    }
    Freshness after(const std::string& change, const std::string& golden = "p/golden",
                    const std::string& suite = "p/suite.toml") const {
        REQUIRE(run(change).code == 0);
        return Stamps().freshness_of(*this / golden / "a.exr", load_suite({*this / suite}).cases[0].scene);
    }
    int rendered(const std::string& arguments = "p/suite.toml -o p/golden") const {
        return run("tehon batch --json " + arguments).json()["rendered"];
    }
};

}  // namespace

TEST_CASE("a golden is out of date once its scene, settings or files change, and its stamp says which") {
    const auto [change, reason] = GENERATE(table<std::string, std::string>(
        {{"sed -i s/3/9/ p/suite.toml", "it has time = 3, not time = 9"},
         {"echo 'render.msaa = 4' >> p/scenes/a.toml", "it lacks render.msaa = 4"},
         {"sed -i /color/d p/scenes/a.toml", "environment.color = 1, which is no longer there"},
         {"tac p/scenes/a.toml > b; mv b p/scenes/a.toml", "the order of objects = b, a"},
         {"echo 'f 3 2 1' >> p/scenes/a.obj", "a.obj has changed"},
         {"echo '[' >> p/scenes/a.toml", "a.toml:5"},
         {"echo '<<<<<<<' >> p/golden/.tehon/a.exr.stamp", "is damaged"}}));
    const Freshness freshness = StampedProject().after(change);
    CHECK(freshness.state == Freshness::State::kOutOfDate);
    CHECK_HOLDS(freshness.reason, reason);
}

TEST_CASE("a golden stays current when it or its project is moved, or a comment is added") {
    const StampedProject project;
    CHECK(read_bytes(project / "p/golden/.tehon/a.exr.stamp").find("\"/") == std::string::npos);
    CHECK(project.after("echo '# note' >> p/scenes/a.toml").state == Freshness::State::kCurrent);
    CHECK(project.after("mkdir -p x/y; mv p/golden x/y; mv p x/q", "x/y/golden", "x/q/suite.toml").state ==
          Freshness::State::kCurrent);
    CHECK(project.rendered("x/q/suite.toml -o x/y/golden") == 0);
}

TEST_CASE("a scene that names a file by its absolute path can be moved too") {
    const StampedProject project;
    project.run("mv p/scenes/a.obj .; sed -i \"s|a.obj|$PWD/a.obj|\" p/scenes/a.toml");
    REQUIRE(project.rendered() == 1);
    CHECK(read_bytes(project / "p/golden/.tehon/a.exr.stamp").find("\"/") == std::string::npos);
    const auto after = [&](const std::string& change) {
        return project.after(change, "x/p/golden", "x/p/suite.toml").state;
    };
    CHECK(after("mkdir x; mv p x") == Freshness::State::kCurrent);
    CHECK(after("echo 'f 3 2 1' >> a.obj") == Freshness::State::kOutOfDate);
}

TEST_CASE("another build or other flags render a golden again, but leave it fit to judge by") {
    const StampedProject project("--size 4x4");
    CHECK(project.rendered("p/suite.toml -o p/golden --size 4x4") == 0);
    const Freshness freshness = project.after("sed -i '/\"build\"/s/+/+0/' p/golden/.tehon/a.exr.stamp");
    CHECK(freshness.state == Freshness::State::kCurrent);
    CHECK(freshness.flags == Settings{"render.size = [4, 4]"});
    CHECK(project.rendered("p/suite.toml -o p/golden --size 4x4") == 1);
    CHECK(project.rendered() == 1);
}

TEST_CASE("a golden that cannot be held against its scene is not called out of date") {
    using enum Freshness::State;
    const auto [change, state] = GENERATE(table<std::string, Freshness::State>(
        {{"rm -r p/golden/.tehon", kUnstamped},
         {"echo '0123456789abcdef tehon 0.1.0 settings 0 frame 0' > p/golden/.tehon/a.exr.stamp", kUnstamped},
         {"tehon render p/scenes/a.toml -o p/golden/a.exr", kUnstamped},
         {"echo >> p/golden/a.exr; echo 'f 3 2 1' >> p/scenes/a.obj", kUnverified},
         {"sed -i 's/$/\\r/' p/scenes/a.obj", kCurrent},
         {"rm -r p/scenes", kUnverified},
         {"rm p/scenes/a.obj", kUnverified},
         {"echo 'version https://git-lfs.github.com/spec/v1' > p/scenes/a.obj", kUnverified}}));
    CAPTURE(change);
    CHECK(StampedProject().after(change).state == state);
}

TEST_CASE("a scene whose name is misspelt does not hide a golden's age") {
    CHECK(StampedProject().after("sed -i s/a.toml/gone.toml/ p/suite.toml").state ==
          Freshness::State::kOutOfDate);
}

TEST_CASE("a picture whose stamp is damaged is rendered again, with a warning") {
    const StampedProject project;
    const Finished result =
        project.run("echo '{' > p/golden/.tehon/a.exr.stamp; tehon batch p/suite.toml -o p/golden --json");
    CHECK(result.json()["rendered"] == 1);
    CHECK_HOLDS(result.err, "a.exr.stamp: is damaged");
}

TEST_CASE("goldens are compressed without loss, unless the scene, the suite or a flag says otherwise") {
    const StampedProject project("--size 64x64");
    const auto bytes_after = [&](const std::string& change, const std::string& flags) {
        REQUIRE(project.run(change + "; tehon batch p/suite.toml -o p/golden --size 64x64 " + flags).code ==
                0);
        return std::filesystem::file_size(project / "p/golden/a.exr");
    };
    constexpr size_t kColorBytes = size_t{64} * 64 * 16;
    CHECK(bytes_after("true", "") < kColorBytes / 4);
    const Image compressed = read_image(project / "p/golden/a.exr");
    CHECK(bytes_after("true", "--compression none") > kColorBytes);
    CHECK(same_bits(compressed, read_image(project / "p/golden/a.exr")));
    CHECK(bytes_after("echo 'render.compression = \"none\"' >> p/scenes/a.toml", "") > kColorBytes);
}

TEST_CASE("a suite is held to its limit over all its cases, and so is a study of it") {
    const Sandbox box;
    std::vector<std::string> values;
    for (int i = 0; i < 190; ++i) values.push_back(std::to_string(i));
    const std::string varied = fmt::format(
        " = {{ scene = 'a.toml', vary = {{ time = [{0}], 'render.seed' = [{0}] }} }}\n", join(values));
    box.write("three.toml", fmt::format("cases.a{0}cases.b{0}cases.c{0}", varied));
    box.write("one.toml", "cases.a" + varied);
    CHECK_HOLDS(box.run("tehon batch three.toml -o out").err,
                "cases.c: takes the suite past its limit of 100000");
    CHECK_HOLDS(box.run("tehon study one.toml --vary render.msaa=1,2,4 -o out").err,
                "past its limit of 100000");
}

TEST_CASE("a golden is out of date once a new file is found before the one that was read") {
    const std::string change =
        GENERATE(as<std::string>(), "echo 'newmtl m' > first.mtl", "echo 'newmtl m' > second.mtl",
                 "echo 'float unused;' > UnityCG.cginc");
    const StampedProject project;
    project.write("p/scenes/SECOND.mtl", "newmtl m\nKd 1 0 0\n");
    project.write("p/scenes/a.obj",
                  "mtllib first.mtl second.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    project.write("p/scenes/b.glsl",
                  "#include \"UnityCG.cginc\"\nfloat map(vec3 p) { return length(p) - 0.3; }\n");
    project.run("echo 'objects.c.sdf = \"b.glsl\"' >> p/scenes/a.toml");
    REQUIRE(project.rendered() == 1);
    CHECK(project.after("echo 'newmtl m' > p/scenes/other.mtl").state == Freshness::State::kCurrent);
    CHECK(project.after("cd p/scenes; " + change).state == Freshness::State::kOutOfDate);
    CHECK(project.rendered() == 1);
    CHECK(project.rendered() == 0);
}

TEST_CASE("includes are found from a folder with a quotation mark in its name") {
    const Sandbox box;
    box.write("12\" ball/inner/size.glsl", "float size() { return 0.4; }\n");
    box.write("12\" ball/inner/radius.glsl", "#include \"size.glsl\"\n");
    box.write("12\" ball/a.glsl",
              "#include \"inner/radius.glsl\"\nfloat map(vec3 p) { return length(p) - size(); }\n");
    CHECK(box.error_of("12\" ball/a.glsl").empty());
}
