// Nothing is lost to a signal, a kill, a full disk or a second process.
#include <cstring>
#include <random>

#include "load/keys/object_keys.h"
#include "load/scene_file/identity.h"
#include "load/scene_file/table.h"
#include "support/support.h"

using namespace tehon;

namespace {

const std::string kLitRoom = R"(
render.size = [96, 64]
camera = { position = [0, 1, 4], look_at = [0, 0, 0] }
environment.color = 0.3
lights.sun = { type = "directional", direction = [-1, -2, -1], intensity = 3, angular_diameter = 9 }
objects.floor = { shape = "plane", position = [0, -0.5, 0] }
objects.ball.shape = "sphere"
probes = { min = [-2, -1, -2], max = [2, 1, 2], samples = 4 }
)";

const std::string kEndless = "tehon render a.toml --mode path --samples 16000000 -o a.exr";

/// Shell code that starts a command, and waits until it has saved some work in `file`.
std::string once_saved(const std::string& command, const std::string& file) {
    return fmt::format(
        "{} --checkpoint 0.02 --threads 1 & until [ -e {} ] || ! kill -0 $!; do sleep 0.005; done; ", command,
        file);
}

/// Changes what the file says it was made from, as if another build had written it.
void edit_identity(const Path& file, const std::string& from, const std::string& to) {
    std::string bytes = read_bytes(file);
    REQUIRE(from.size() == to.size());
    bytes.replace(bytes.find(from), from.size(), to);
    const uint64_t hash = hash_bytes(std::string_view(bytes).substr(0, bytes.size() - sizeof(hash)));
    std::memcpy(&bytes[bytes.size() - sizeof(hash)], &hash, sizeof(hash));
    write_file(file, bytes);
}

}  // namespace

TEST_CASE("work that is killed at random moments ends with the bits of an unbroken run") {
    const auto [command, output] = GENERATE(table<std::string, std::string>(
        {{"render --mode path --samples 900 --aov depth,variance,direct", "a.exr"},
         {"render --mode path --noise 0.002", "a.exr"},
         {"render --exact probes,shadows -D render.term_samples=300 --size 256x96 -D "
          "'fog={scattering=0.1,range=5,steps=2,divisor=3,blur=true}'",
          "a.exr"},
         {"render -D probes.samples=30000 -D probes.dilation=1 --exact coverage --samples 64", "a.exr"},
         {"bake --samples 30000", "a.probes"}}));
    CAPTURE(command);
    const Sandbox box;
    box.write("a.toml", kLitRoom);
    const std::string whole = fmt::format("tehon {} a.toml --quiet -o ", command);
    REQUIRE(box.run("mkdir whole out; " + whole + "whole/" + output).code == 0);

    std::mt19937 random(11);
    int kills = 0;
    for (int code = 137; code == 137 && kills < 6; kills += code == 137 ? 1 : 0) {
        code = box.run(once_saved(fmt::format("{}out/{} --resume", whole, output),
                                  fmt::format("out/{}.checkpoint", output)) +
                       fmt::format("sleep 0.{:03}; kill -KILL $!; wait $!", random() % (1 + 20 * kills)))
                   .code;
        REQUIRE((code == 137 || code == 0));
        // Whatever has a final name is whole.
        CHECK(
            box.run("for f in out/*.exr out/*.checkpoint; do [ ! -e $f ] || tehon inspect $f || exit 1; done")
                .code == 0);
    }
    CHECK(kills > 0);
    REQUIRE(box.run(whole + "out/" + output + " --resume --threads 3").code == 0);
    CHECK(read_bytes(box / ("out/" + output)) == read_bytes(box / ("whole/" + output)));
    CHECK(box.run("ls -A out | grep -v checkpoint").out == output + "\n");
}

TEST_CASE("a signal saves the work and a picture of it, and the same command goes on from there") {
    const auto [name, code] = GENERATE(table<std::string, int>({{"INT", 130}, {"TERM", 143}}));
    const Sandbox box;
    box.write("a.toml", kLitRoom);
    const Finished stopped = box.run(fmt::format("timeout --preserve-status -s {} 1.5 {}", name, kEndless));
    CHECK(stopped.code == code);
    CHECK_HOLDS(stopped.err, "a.exr.checkpoint");
    CHECK(!std::filesystem::exists(box / "a.exr"));
    const std::string samples =
        "--samples " + box.run("tehon inspect a.exr.checkpoint --json").json()["samples"].dump();
    const Image so_far = read_image(box / "a.partial.exr");

    CHECK(box.run("tehon render a.toml --mode path -o a.exr --json " + samples).json()["resumed"]);
    CHECK(box.run("ls -A | grep exr").out == "a.exr\na.exr.checkpoint\n");
    CHECK_VECTOR(mean_color(so_far), mean_color(read_image(box / "a.exr")), 0.005);
}

TEST_CASE("samples can be added to a finished render, if its inputs are as they were") {
    const Sandbox box;
    box.write("a.toml", kLitRoom + "objects.tile.mesh = 'tile.obj'\n");
    box.write("tile.obj", "v 0 0 1\nv 1 0 1\nv 0 1 1\nf 1 2 3\n");
    const std::string command = "tehon render a.toml --mode path --json -o a.exr --resume --samples ";
    CHECK(!box.run(command + "5").json()["resumed"]);
    CHECK(box.run("echo '# a comment' >> a.toml; " + command + "37").json()["resumed"]);
    REQUIRE(box.run("tehon render a.toml --mode path -o b.exr --samples 37").code == 0);
    CHECK(read_bytes(box / "a.exr") == read_bytes(box / "b.exr"));

    const std::string saved = read_bytes(box / "a.exr.checkpoint");
    CHECK_HOLDS(box.run(command + "36").err, "has 37 samples already");
    CHECK_HOLDS(box.run(command + "40 -D lights.sun.intensity=2").err,
                "it has lights.sun.intensity = 3, not lights.sun.intensity = 2");
    const Finished refused = box.run("echo 'f 3 2 1' >> tile.obj; " + command + "40");
    CHECK(refused.code == 2);
    CHECK_HOLDS(refused.err, "the file tile.obj");
    CHECK(box.run("tehon render a.toml -o a.exr --size 8x8").code == 0);
    CHECK(read_bytes(box / "a.exr.checkpoint") == saved);
}

TEST_CASE("neither a mistyped command nor a failed write costs the saved work") {
    const Sandbox box;
    box.write("a.toml", kLitRoom);
    const std::string command = "tehon render a.toml --mode path --samples 8 -o a.exr --json";
    REQUIRE(box.run(command + " --checkpoint 999 && rm a.exr").code == 0);
    CHECK(box.run(command).json()["resumed"]);
    CHECK(box.run(once_saved(kEndless + " --seed 5", "a.exr.checkpoint.old") + "kill $!; wait $!").code ==
          143);
    CHECK(box.run(command + " --resume").json()["resumed"]);
}

TEST_CASE("a damaged checkpoint is refused, or else passed over") {
    const Sandbox box;
    box.write("a.toml", kLitRoom);
    const std::string command = "tehon render a.toml --mode path --samples 4 -o a.exr";
    REQUIRE(box.run(command + " --resume").code == 0);
    const std::string whole = read_bytes(box / "a.exr.checkpoint"), picture = read_bytes(box / "a.exr");
    const auto with_byte = [&](size_t at, char value) { return std::string(whole).replace(at, 1, 1, value); };
    for (const auto& [bytes, message] : std::map<std::string, std::string>{
             {whole.substr(0, 14), "damaged"},
             {whole.substr(0, whole.size() / 2), "damaged"},
             {"", "empty"},
             {with_byte(whole.size() / 2, char(~whole[whole.size() / 2])), "damaged"},
             {with_byte(12, 2), "is of version 2"},
             {picture, "not a checkpoint"}}) {
        box.write("a.exr.checkpoint", bytes);
        const Finished refused = box.run(command + " --resume");
        CHECK(refused.code == 2);
        CHECK_HOLDS(refused.err, message);
        CHECK_HOLDS(box.run("rm a.exr; " + command).err, "starting again");
        CHECK(read_bytes(box / "a.exr") == picture);
    }
}

TEST_CASE("a full disk spoils no file, and a checkpoint that does not fit does not stop the work") {
    const Sandbox box;
    box.write("a.toml", kLitRoom);
    if (box.run("mkdir disk && unshare -rm mount -t tmpfs none disk").code != 0) {
        WARN("skipped: a small disk cannot be mounted here");
        return;
    }
    // There is room for the PNG, but not for a checkpoint or for a noisy TGA.
    box.write("steps.sh", R"(mount -t tmpfs -o size=16k none disk
echo old > disk/a.tga
tehon render a.toml --mode path --samples 200 --checkpoint 0.01 -o disk/a.png --quiet; echo $?
tehon render a.toml --mode path --samples 2 --size 300x300 -o disk/a.tga --quiet; echo $?; cat disk/a.tga; ls -A disk)");
    const Finished result = box.run("unshare -rm sh steps.sh");
    CHECK(result.out == "0\n3\nold\na.png\na.tga\n");
    CHECK_HOLDS(result.err, "No space left on device; the work goes on");
}

TEST_CASE("a read-only folder is found before any work") {
    const Sandbox box;
    box.write("a.toml", kLitRoom);
    const Finished result = box.run(
        "mkdir out; chmod 555 out; timeout 20 $([ $(id -u) = 0 ] && echo setpriv "
        "--bounding-set=-dac_override) " +
        kEndless + " -o out/a.exr");
    CHECK(result.code == 3);
    CHECK_HOLDS(result.err, "cannot write in out");
}

TEST_CASE("of two processes with one output, the second is refused") {
    const Sandbox box;
    box.write("a.toml", kLitRoom);
    const Finished result = box.run(once_saved(kEndless, "a.exr.checkpoint") +
                                    "tehon render a.toml -o a.exr; echo $?; kill $!; wait $!");
    CHECK(result.out == "2\n");
    CHECK_HOLDS(result.err, "another tehon is making this file");
    CHECK(box.run("tehon inspect a.exr.checkpoint").code == 0);
}

TEST_CASE("a bake that is stopped shows its probes so far") {
    const Sandbox box;
    box.write("a.toml", kLitRoom);
    CHECK(box.run(once_saved("tehon bake a.toml --samples 300000 -o a.probes", "a.probes.checkpoint") +
                  "kill $!; wait $!")
              .code == 143);
    const float lit = mean_color(read_image(box / "a.partial.exr")).x;
    CHECK((lit > 0 && lit < 0.3f));
}

TEST_CASE("no number of other runs costs a checkpoint, and the one that got furthest is taken up") {
    const Sandbox box;
    box.write("a.toml", kLitRoom);
    const std::string command = "tehon render a.toml --size 8x8 --mode path -o a.exr --checkpoint 60 ";
    for (const char* flags :
         {"--samples 9", "--samples 2 --seed 1", "--samples 2 --seed 2", "--samples 2", "--samples 2"})
        REQUIRE(box.run(command + flags).code == 0);
    CHECK(box.run("ls *.checkpoint* | wc -l").out == "4\n");
    CHECK(box.run("rm a.exr.checkpoint.old2; " + command + "--samples 3 --seed 2 --resume --json")
              .json()["resumed"]);
    CHECK(box.run(command + "--samples 10 --resume --json").json()["resumed"]);
    CHECK(box.run("for f in *.checkpoint*; do tehon inspect $f --json | grep '\"samples' | tr -dc '0-9\\n'; "
                  "done | sort -n")
              .out == "2\n3\n10\n");
    // A sequence keeps no checkpoints of its own, but neither does it use up one that was kept.
    CHECK(box.run(command + "--samples 11 --resume --frames 0 && tehon inspect a.exr.checkpoint").code == 0);
}

TEST_CASE("another build's work is taken up only on request, and is not merged with ours") {
    const Sandbox box;
    box.write("a.toml", kLitRoom);
    const std::string command = "tehon render a.toml --size 8x8 --mode path --samples 4 --json ",
                      ours = build_name(), other = ours.substr(0, ours.size() - 5) + "other";
    REQUIRE(box.run(fmt::format("{0} --resume -o a.exr; {0} --shard 1/2 -o 1.part; {0} --shard 2/2 -o 2.part",
                                command))
                .code == 0);
    for (const char* file : {"a.exr.checkpoint", "1.part"}) edit_identity(box / file, ours, other);
    const auto names_both = [&](const Finished& result) {
        CHECK_HOLDS(result.err, ours);
        CHECK_HOLDS(result.err, other);
        return result;
    };
    CHECK(!names_both(box.run("rm a.exr; " + command + "-o a.exr")).json()["resumed"]);
    CHECK(names_both(box.run(command + "-o a.exr --resume")).json()["resumed"]);
    CHECK(names_both(box.run("tehon merge *.part -o b.exr")).code == 2);
    edit_identity(box / "2.part", ours, other);
    CHECK(box.run("tehon merge *.part -o b.exr && cmp a.exr b.exr").code == 0);
    CHECK(box.run(command + "--shard 2/2 -o 2.part; tehon merge *.part -o b.exr").code == 2);
}

TEST_CASE("a key that an earlier build lacked counts against its work only if it is set") {
    const Sandbox box;
    const Path file = box.write("a.toml", kLitRoom);
    const auto difference = [&](const std::string& lacked, const std::string& setting, const char* build) {
        const SceneRequest request{file, {parse_assignment(setting, "")}};
        Cache cache;
        const Identity now = identity_for_any_build(load_scene(request, cache), request);
        Identity earlier = Identity::from_text(
            now.without([&](std::string_view fact) { return key_of(fact) == lacked; }).to_text());
        earlier.build = build;
        return first_difference(earlier, now).value_or("");
    };
    CHECK(difference("render.msaa", "time=0", "tehon 0.1.0").empty());
    CHECK(difference("render.msaa", "time=0", build_name()) == "it lacks render.msaa = 1");
    CHECK(difference("render.msaa", "render.msaa=4", "tehon 0.1.0") == "it lacks render.msaa = 4");
    CHECK(difference("camera.near", "camera.near={keyframes=[[0,1]]}", "tehon 0.1.0") ==
          "it lacks camera.near = 1");
}

TEST_CASE("a setting counts however its reader asks for it") {
    const Node document = parse_document("animation = 1", "a.toml");
    Table object(document, &kObjectKeys, "object");
    object.find(kObjectKeys.animation);
    CHECK(object.resolved() == "object.animation = 1\n");
}
