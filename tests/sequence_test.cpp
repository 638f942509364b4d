// Frames, keyframes, and what is kept from one frame to the next.
#include "load/scene_file/keyframes.h"
#include "support/support.h"
#include "workflow/jobs/frames.h"

using namespace tehon;

namespace {

const std::string kMovingBall = R"(
fps = 4
render.size = [48, 32]
camera = { position = [0, 1, 4], look_at = [0, 0, 0] }
environment.color = 0.3
lights.sun = { type = "directional", direction = [-1, -2, -1], intensity = 3 }
materials.inked = { outline = { width = 0.02, space = "screen" } }
objects.floor = { shape = "plane", position = [0, -0.5, 0] }
objects.ball = { shape = "sphere", material = "inked", position = { keyframes = [[0, [-1, 0, 0]], [1, [1, 0, 0]]] } }
)";

std::string keyframed_at(const std::string& track, double time, const std::string& key = "value") {
    Node document = parse_document(fmt::format("a.{} = {{ {} }}", key, track), "a.toml");
    REQUIRE(apply_keyframes(document, time));
    return document.find("a")->find(key)->to_text();
}

}  // namespace

TEST_CASE("keyframes are interpolated, and hold still beyond their ends") {
    const std::string track = "keyframes = [[1, [0, 8]], [3, [16, 8]]]";
    CHECK(keyframed_at(track, 0) == "[0, 8]");
    CHECK(keyframed_at(track, 1.5) == "[4, 8]");
    CHECK(keyframed_at(track, 9) == "[16, 8]");
    CHECK(keyframed_at(track + ", repeat = true", -0.5) == "[4, 8]");
    CHECK(keyframed_at(track + ", interpolation = 'smooth'", 1.5) == "[2.5, 8]");
    CHECK(keyframed_at("keyframes = [[0, 'a'], [1, 'b']], interpolation = 'step'", 0.99) == "\"a\"");
    // On even keys, a Catmull-Rom spline follows a parabola exactly.
    CHECK(keyframed_at("keyframes = [[0, 0], [1, 1], [2, 4], [3, 9]], interpolation = 'cubic'", 1.5) ==
          "2.25");
    CHECK(keyframed_at("keyframes = [[0, 3], [1, 0], [2, 0], [3, 3]], interpolation = 'cubic'", 1.5) == "0");
    // A third of the way from nothing to a quarter turn about z, whose quaternion is given negated.
    const Json turned = Json::parse(keyframed_at(
        "keyframes = [[0, [0, 0, 0, 1]], [3, [0, 0, -0.70710678, -0.70710678]]]", 1, "rotation"));
    CHECK_NEAR(turned[2], std::sin(radians(15)), 1e-7);
    CHECK_NEAR(turned[3], std::cos(radians(15)), 1e-7);
}

TEST_CASE("bad keyframes are refused with their line") {
    const auto [track, message] =
        GENERATE(table<std::string, std::string>({{"[[1, 0], [1, 2]]", "must rise"},
                                                  {"[]", "not be empty"},
                                                  {"[1, 2]", "[time, value]"},
                                                  {"[[0, 1], [1, [1, 2]]]", "arrays of one length"},
                                                  {"[[0, 1]], interpolaton = 'step'", "did you mean"},
                                                  {"[[0, -1]]", "must be from 0"}}));
    const Sandbox box;
    box.write("a.toml", "\nenvironment.intensity = { keyframes = " + track + " }");
    CHECK_HOLDS(box.error_of("a.toml"), "a.toml:2: environment.intensity");
    CHECK_HOLDS(box.error_of("a.toml"), message);
}

TEST_CASE("frames are listed and named as in other renderers") {
    CHECK(parse_frames("1-7x3, 4,-2--1") == std::vector{1, 4, 7, -2, -1});
    for (const char* bad : {"", "5-1", "1-5x0", "1.5", "0-100000"}) CHECK_THROWS_AS(parse_frames(bad), Error);
    CHECK(frame_path("take#2/a#b.####.exr", 12) == "take#2/a#b.0012.exr");
    CHECK(frame_path("##.png", 123) == "123.png");
}

TEST_CASE("each frame of a sequence is the file that a single render at its time gives") {
    // Each variation has something that could wrongly be kept from the frame before.
    const std::string variation = GENERATE(
        as<std::string>(), "", "--mode path --samples 2",
        "-D 'probes={min=[-2,-1,-2],max=[2,1,2],spacing=1,samples=16}'",
        "-D 'objects.ball.position=[0,0,0]' -D 'camera.position={keyframes=[[0,[0,1,4]],[1,[3,1,2]]]}' -D "
        "'fog={scattering=0.2,range=4,steps=4}' -D 'probes={min=[-2,-1,-2],max=[2,1,2],samples=16}'",
        "-D 'objects.ball.position=[9,0,0]' -D objects.blob.sdf=blob.glsl -D "
        "'probes={min=[-2,-1,-2],max=[2,1,2],samples=64}'");
    CAPTURE(variation);
    const Sandbox box;
    box.write("a.toml", kMovingBall);
    box.write("blob.glsl", "float map(vec3 p) { return length(p) - 0.2 - 0.3 * iTime; }");
    REQUIRE(box.run(fmt::format("tehon render a.toml {0} --frames 1-3 -o out/a.####.exr && tehon render "
                                "a.toml {0} --time .75 -o single.exr",
                                variation))
                .code == 0);
    CHECK(read_bytes(box / "out/a.0003.exr") == read_bytes(box / "single.exr"));
    CHECK(share_over(read_image(box / "out/a.0002.exr"), read_image(box / "single.exr"), 0.01f) > 0.005);
}

TEST_CASE("what a moving camera does not change is made once") {
    const Sandbox box;
    box.write(
        "a.toml",
        kMovingBall +
            "probes = { min = [-2, -1, -2], max = [2, 1, 2], samples = 4 }\nobjects.blob.sdf = 'blob.glsl'");
    box.write("blob.glsl", "float map(vec3 p) { return length(p) - 0.3; }");
    SceneRequest request{box / "a.toml",
                         {parse_assignment("objects.ball.position=[0,0,1]", ""),
                          parse_assignment("camera.position={keyframes=[[0,[0,1,4]],[1,[2,1,4]]]}", "")}};
    Cache cache;
    const RenderOutcome first = render_scene(request, cache, {});
    cache.drop_unused();
    request.frame = 2;
    const RenderOutcome second = render_scene(request, cache, {});
    CHECK((first.seconds.compile > 0 && first.rendering.bake_seconds > 0));
    CHECK((second.seconds.compile == 0 && second.rendering.bake_seconds == 0));
    CHECK(!same_bits(first.rendering.image, second.rendering.image));
}

TEST_CASE("a camera that frames the scene does not chase what moves") {
    const Sandbox box;
    box.write(
        "a.toml",
        "objects.ball = { shape = 'sphere', position = { keyframes = [[0, [0, 0, 0]], [1, [1, 0, 0]]] } }");
    CHECK(load(box / "a.toml", {"time=0.5"}).camera.position == load(box / "a.toml").camera.position);
}

TEST_CASE("finished frames are skipped, and one bad frame does not cost the others") {
    const Sandbox box;
    box.write("a.toml", kMovingBall +
                            "objects.extra.shape = { keyframes = [[0, 'cube'], [0.5, 'blob'], [0.75, "
                            "'quad']], interpolation = 'step' }");
    const std::string command = "tehon render a.toml --frames 0-4 -o a.##.png --json";
    CHECK(box.run(command).code == 2);
    CHECK(box.run("ls *.png").out == "a.00.png\na.01.png\n");
    const Finished kept_going = box.run(command + " --keep-going");
    CHECK(kept_going.code == 2);
    CHECK(std::array<int, 3>{kept_going.json()["skipped"], kept_going.json()["failed"],
                             kept_going.json()["rendered"]} == std::array{2, 1, 2});
    CHECK_HOLDS(kept_going.err, "rendered   a.04.png");
    CHECK_HOLDS(split(trim(kept_going.err), '\n').back(), "tehon: frame 2: a.toml:10");

    CHECK(box.run("echo torn > a.03.png; " + command + " --keep-going").json()["rendered"] == 1);
    CHECK(box.run(command + " --keep-going --fps 5").json()["skipped"] == 0);
    CHECK(box.run("tehon render a.toml --frames 0-1 -o one.png").code == 2);
    CHECK(box.run("tehon render a.toml -o a.##.png").code == 2);
}

TEST_CASE("compression loses nothing, and half floats touch only the colours") {
    const Sandbox box;
    box.write("a.toml", kMovingBall);
    const std::string command =
        "tehon render a.toml --aov depth --size 300x300 -D environment.color=[0.3,1e5,1] -o ";
    REQUIRE(box.run(command + "plain.exr").code == 0);
    const Image plain = read_image(box / "plain.exr");
    for (const std::string method : {"zip", "zips", "piz", "rle"}) {
        REQUIRE(box.run(fmt::format("{}small.exr --compression {}", command, method)).code == 0);
        CHECK(same_bits(plain, read_image(box / "small.exr")));
        CHECK(std::filesystem::file_size(box / "small.exr") < std::filesystem::file_size(box / "plain.exr"));
    }
    CHECK_HOLDS(box.run(command + "half.exr --half").err, "too large for half floats");
    const Image half = read_image(box / "half.exr");
    CHECK(pixel(half, 0, 0) == Vec3f(0.300048828125f, 65504, 1));
    CHECK(pixel(half, 150, 280, "depth") == pixel(plain, 150, 280, "depth"));
    CHECK_HOLDS(box.run("oiiotool --info -v half.exr").out,
                "R (half), G (half), B (half), A (half), depth.Z (float)");
}
