// batch and check.
#include "support/support.h"

using namespace tehon;

namespace {

const std::string kSuite = R"(
[cases.plain]
scene = "a.toml"

[cases.varied]
scene = "a.toml"
set = { "render.size" = [24, 16] }
vary = { "probes.bands" = ["l1", "l2"], time = [0, 1.5] }

[platforms.android]
set = { "materials.m.color" = 0.4 }
tolerance = { preset = "half" }
)";

struct Project : Sandbox {
    Project() {
        write("a.obj", "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n");
        write("a.toml",
              "render.size = [32, 32]\nenvironment.color = [0.2, 0.5, 1]\nmaterials.m.color = 0.5\nobjects.a "
              "= { mesh = 'a.obj', material = 'm' }");
        write("suite.toml", kSuite);
    }
    int rendered(const std::string& options = "") const {
        return run("tehon batch suite.toml -o golden --json " + options).json()["rendered"];
    }
    Finished check(const std::string& options = "") const {
        return run("tehon check suite.toml --golden golden --captures captures " + options);
    }
};

}  // namespace

TEST_CASE("batch renders every variation, and again only what has changed") {
    const Project project;
    CHECK(project.rendered() == 5);
    CHECK(read_image(project / "golden/varied__bands-l1__time-1.5.exr").width() == 24);
    CHECK(project.rendered() == 0);
    project.run("touch a.toml a.obj");
    CHECK(project.rendered() == 0);
    project.write("golden/plain.exr", "spoilt");
    CHECK(project.rendered() == 1);
    project.run("sed -i s/24/25/ suite.toml");
    CHECK(project.rendered() == 4);
    project.run("sed -i 's/0 1 0/0 2 0/' a.obj");
    CHECK(project.rendered("--filter 'var*l2*'") == 2);
    CHECK(project.rendered("--platform all") == 5);
    CHECK(std::filesystem::exists(project / "golden/android/plain.exr"));
}

TEST_CASE("a bad suite is refused, and a bad case stops a batch unless it is told to go on") {
    const Project project;
    for (const auto& [text, message] :
         {std::pair{"[cases.x]\nscene = 'a.toml'\ntolerance.flp = 1", "did you mean \"flip\""},
          {"[cases.x]\nscene = 'a.toml'\nvary.time = 1", "list of values"},
          {"[cases.PLAIN]\nscene = 'a.toml'", "both be named"},
          {"[cases.x]\nscene = 'a.toml'\nset.'render.sze' = 1", "bad.toml:3: render.sze: unknown key"}}) {
        project.write("bad.toml", text + kSuite);
        const Finished result = project.run("tehon batch bad.toml -o golden");
        CHECK(result.code == 2);
        CHECK_HOLDS(result.err, message);
    }
    const Finished result = project.run("tehon batch bad.toml -o golden --keep-going --json");
    CHECK(result.code == 2);
    CHECK(result.json()["rendered"] == 5);
}

TEST_CASE("check carries on past failures, and counts a missing or broken picture as one") {
    const Project project;
    REQUIRE(project.rendered() == 5);
    REQUIRE(project.run("cp -r golden captures").code == 0);
    CHECK(project.check().code == 0);
    CHECK_HOLDS(project.check("--platform android").out, "run tehon batch --platform android");
    project.run(
        "cd captures; rm *l1__time-0.exr; echo no > varied__bands-l2__time-0.exr; tehon render ../a.toml -o "
        "plain.exr -D materials.m.color=0.6");
    const Finished result = project.check("--json --junit j.xml");
    CHECK(result.code == 1);
    CHECK(result.json()["failed"] == 3);
    CHECK(result.json()["total"] == 5);
    CHECK_HOLDS(read_bytes(project / "j.xml"), R"(tests="5" failures="3")");
    CHECK(project.run(result.json()["cases"][0]["command"]).code == 1);
    CHECK(project.check("--filter 1.5").code == 0);
}

TEST_CASE("check finds captures in Unity's layout, one for each graphics API") {
    const Project project;
    REQUIRE(project.rendered() == 5);
    project.run(
        "for api in Vulkan Direct3D11; do d=captures/ReferenceImages/Linear/WindowsEditor/$api/None; mkdir "
        "-p $d; tehon render a.toml -o $d/plain.png; done");
    const Json result = project.check("--filter plain --json").json();
    CHECK(result["passed"] == true);
    CHECK(result["total"] == 2);
}

TEST_CASE("calibration proposes limits under which the captures pass") {
    const Project project;
    REQUIRE(project.rendered() == 5);
    project.run("tehon batch suite.toml -o captures -D materials.m.color=0.51");
    REQUIRE(project.check().code == 1);
    const Finished result = project.check("--calibrate --json");
    CHECK(result.code == 0);
    const std::vector<std::string> proposals = result.json()["proposals"];
    project.write("suite.toml",
                  join(proposals, "\n") + "\ncases.plain.scene = 'a.toml'\ncases.varied.scene = 'a.toml'");
    CHECK(project.check("--filter plain").code == 0);
    project.run("tehon batch suite.toml -o captures -D materials.m.color=0.6");
    CHECK(project.check("--filter plain").code == 1);
}

TEST_CASE("the report works in a browser, and names with markup stay text") {
    const Project project;
    project.write("suite.toml",
                  "[cases.fine]\nscene = 'a.toml'\n[cases.\"x'; touch owned; '&\"]\nscene = 'b.toml'\n");
    project.write("b.toml",
                  "render.size = [32, 32]\nenvironment.color = 1\nmaterials.m.color = 0.5\nobjects.'<img "
                  "id=injected>' = { shape = 'cube', material = 'm' }");
    project.run(
        "tehon batch suite.toml -o golden; cp -r golden captures; tehon batch suite.toml -o captures "
        "--filter owned -D materials.m.color=[0.5,0.5,0.25]");
    const Finished result = project.check("--report r.html --junit j.xml --json");
    CHECK(project.run(result.json()["cases"][1]["command"]).code == 1);
    CHECK_FALSE(std::filesystem::exists(project / "owned"));
    CHECK(project.run("python3 -c 'import xml.dom.minidom as x; x.parse(\"j.xml\")'").code == 0);

    // The page is driven by a script of ours, which leaves what it saw in the title.
    const std::optional<std::string> browsed =
        project.browse(read_bytes(project / "r.html") + R"(<script>addEventListener("load", () => {
        const canvas = document.querySelector("canvas"), seen = [];
        for (const button of document.querySelectorAll("button")) {
            button.click();
            seen.push(button.textContent + "=" + canvas.getContext("2d").getImageData(canvas.width / 2 + 9, canvas.height / 2, 1, 1).data.join());
        }
        document.title = seen.join(" ");
    });</script>)");
    if (!browsed) return;
    const std::string& page = *browsed;
    CHECK_HOLDS(page.substr(0, 600), "golden=188,188,188,255 capture=188,188,137,255");
    CHECK(page.find("golden 0.50000 0.50000 0.50000 | capture 0.50000 0.50000 0.25000") != std::string::npos);
    CHECK(page.find("&lt;img id=injected&gt;") != std::string::npos);
    CHECK(page.find("<img id=") == std::string::npos);
    CHECK(page.find("class=\"fail\"") < page.find("class=\"pass\""));
}
