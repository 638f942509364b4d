// Shards, and their merging.
#include "base/shard.h"

#include "pipeline/shader_frame.h"
#include "support/support.h"

using namespace tehon;

namespace {

const std::string kYard = R"(
render.size = [150, 101]
camera = { position = [0, 1, 4], look_at = [0, 0, 0] }
environment.color = 0.3
lights.sun = { type = "directional", direction = [-1, -2, -1], intensity = 3 }
objects.floor = { shape = "plane", position = [0, -0.5, 0] }
objects.ball = { shape = "sphere", position = { keyframes = [[0, [0, 0, 0]], [0.1, [1, 0, 0]]] } }
)";

const std::string kYardSuite =
    "[cases.a]\nscene = 'a.toml'\nset = { 'render.size' = [24, 16] }\nvary = { 'lights.sun.intensity' = [1, "
    "2, 3, 4, 5] }\n";

/// Shell code that runs a command for each shard, with $i for its number.
std::string each_shard(int count, const std::string& command) {
    return fmt::format(
        "for i in $(seq {0}); do tehon {1} --shard $i/{0} --quiet || [ $? = 1 ] || exit 9; done; ", count,
        command);
}

}  // namespace

TEST_CASE("merged parts are the very file of a single run, and need no scene") {
    const auto [command, output] = GENERATE(table<std::string, std::string>(
        {{"render --aov depth,object -D render.msaa=4", "exr"},
         {"render -D render.exposure=1", "png"},
         {"render --mode path --samples 40 --aov normal,variance,indirect --crop 5,7,33,21 --half", "exr"},
         {"render --exact all --samples 2 -D render.term_samples=2", "exr"},
         {"render -D "
          "'fog={scattering=0.1,steps=5,offset=\"bayer\",divisor=3,blur_radius=7,blur_sigma=2.3,upsampling="
          "\"depth-aware\"}' --aov fog_light -D render.row_origin=bottom",
          "exr"},
         {"render -D 'fog={model=\"accumulate\",extinction=1e-3,blend=\"alpha\",divisor=16}' -D "
          "render.target=half --crop 70,3,61,90",
          "exr"},
         {"render -D 'fog={scattering=0.1,steps=3}' -D render.marks=false -D "
          "'probes={min=[-2,-1,-2],max=[2,1,2],samples=4,overlay=0.1}'",
          "exr"},
         {"bake -D "
          "'probes={min=[-4,-1,-4],max=[4,1,4],spacing=0.4,top_level=1,dilation=2,sky_occlusion=true,"
          "encoding=\"apv\"}' --samples 16",
          "probes"}}));
    const int shards = GENERATE(1, 7);
    CAPTURE(command, shards);
    const Sandbox box;
    box.write("a.toml", kYard);
    const Finished result = box.run(
        each_shard(shards, command + " a.toml -o $i.part") +
        fmt::format("tehon {0} a.toml -o whole.{1} && rm a.toml && tehon merge $(ls -r *.part) -o merged.{1}",
                    command, output));
    CAPTURE(result.err);
    REQUIRE(result.code == 0);
    CHECK(read_bytes(box / ("merged." + output)) == read_bytes(box / ("whole." + output)));
}

TEST_CASE("merge refuses parts that are missing, repeated, damaged or from other inputs") {
    const Sandbox box;
    box.write("a.toml", kYard);
    REQUIRE(
        box.run(
               each_shard(3, "render a.toml -o $i.part") +
               "tehon render a.toml --shard 3/3 -o late --time 1; tehon render a.toml --shard 3/4 -o "
               "quarter; "
               "tehon render a.toml -o whole.exr --mode path --samples 1 --resume; head -c 9000 3.part > cut")
            .code == 0);
    for (const auto& [last, message] :
         std::map<std::string, std::string>{{"", "1 of the 3 shards are missing: 3/3"},
                                            {"3.part 2.part", "shard 2/3 is repeated"},
                                            {"late", "other inputs"},
                                            {"quarter", "is one of 4 shards"},
                                            {"cut", "damaged"},
                                            {"whole.exr", "not a checkpoint or a shard's part"},
                                            {"whole.exr.checkpoint", "is a checkpoint"}}) {
        const Finished result = box.run("tehon merge 1.part 2.part -o a.exr " + last);
        CHECK(result.code == 2);
        CHECK_HOLDS(result.err, message);
    }
    CHECK(!std::filesystem::exists(box / "a.exr"));
    CHECK_HOLDS(box.run("tehon render a.toml --shard 2/3 -o 1.part").err, "holds shard 1/3 of this job");
    CHECK_HOLDS(box.run("tehon render a.toml --shard 2/3 -o 2.part --mode path --noise 0.1").err,
                "fixed number of samples");
    CHECK_HOLDS(box.run("tehon render a.toml --shard 2/3 -o whole.exr").err, "is not a part");
    CHECK_HOLDS(box.run("tehon compare 1.part whole.exr").err, "tehon merge");
    for (const std::string bad : {"0/3", "4/3", "1", "1/0"})
        CHECK(box.run("tehon render a.toml -o x --shard " + bad).code == 2);
}

TEST_CASE("every item has one shard, and work in one corner is shared evenly") {
    constexpr uint32_t kShards = 16;
    const Sandbox box;
    const Scene scene = load(box.write("a.toml", "render = { size = [1920, 1080], marks = false }"));
    TaskStore store;
    ShaderFrame frame(scene, store, {});
    const Image& image = frame.so_far();
    const Task& tiles = *store.tasks[0];
    std::vector<int> owners(tiles.levels.size());
    for (uint32_t index = 0; index < kShards; ++index) {
        const Shard shard{index, kShards};
        double drawn = 0, sampled = 0;
        // The corner is 512 by 256, a sixteenth of the picture.
        const auto is_in_corner = [](size_t pixel) { return pixel % 1920 < 512 && pixel / 1920 < 256; };
        for (size_t tile = 0; tile < owners.size(); ++tile) {
            if (!shard.owns(tile)) continue;
            ++owners[tile];
            tiles.results(tile, [&](void* row, size_t bytes) {
                const auto pixel =
                    size_t(std::bit_cast<uintptr_t>(row) - std::bit_cast<uintptr_t>(image.plane(0))) /
                    sizeof(float);
                drawn += is_in_corner(pixel) ? double(bytes) / sizeof(float) : 0;
            });
        }
        for (size_t place = 0; place < shard.share_size(image.pixel_count()); ++place)
            sampled += is_in_corner(shard.item_at(place)) ? 1 : 0;
        CHECK_NEAR(drawn * kShards / (512 * 256), 1, 0.02);
        CHECK_NEAR(sampled * kShards / (512 * 256), 1, 0.02);
    }
    CHECK(std::ranges::count(owners, 1) == std::ssize(owners));
}

TEST_CASE("frames and cases are shared out whole, unless there is only one") {
    const auto [command, part, whole, merged] =
        GENERATE(table<std::string, std::string, std::string, std::string>(
            {{"render a.toml --frames 1-5", "$i/f.##.exr", "whole/f.##.exr", "merged/f.##.exr"},
             {"render a.toml --frames 4", "$i/f.##.exr", "whole/f.##.exr", "merged"},
             {"batch suite.toml", "$i", "whole", "merged"},
             {"batch suite.toml --filter 2", "$i", "whole", "merged"}}));
    CAPTURE(command);
    const Sandbox box;
    box.write("a.toml", kYard);
    box.write("suite.toml", kYardSuite);
    REQUIRE(box.run(each_shard(3, command + " -o " + part) +
                    fmt::format("tehon {} -o {} && tehon merge 1 2 3 -o {}", command, whole, merged))
                .code == 0);
    CHECK(box.run("diff -r whole merged").code == 0);
    CHECK(box.run("ls 1/*.exr | wc -l").out <= "2\n");
    CHECK_HOLDS(box.run("tehon merge 1 3 -o " + merged).err, "missing: 2/3");
    CHECK_HOLDS(box.run("for f in 1/*.exr*; do echo >> $f; done; tehon merge 1 2 3 -o " + merged).err,
                "has changed since");
}

TEST_CASE("shards of a batch that read different files are not merged") {
    const Sandbox box;
    box.write("a.toml", kYard);
    box.write("suite.toml", kYardSuite);
    CHECK_HOLDS(box.run("tehon batch suite.toml -o out --shard 1/2; echo 'objects.more.shape = \"cube\"' >> "
                        "a.toml; tehon batch suite.toml -o out --shard 2/2; tehon merge out -o out")
                    .err,
                "a.toml differs");
}

TEST_CASE("a sharded check gives the verdicts and the report of a single one") {
    const Sandbox box;
    box.write("a.toml", kYard);
    box.write("suite.toml", kYardSuite);
    const std::string check = "check suite.toml --golden golden --captures captures";
    box.run(
        "tehon batch suite.toml -o golden; cp -r golden captures; cp golden/*1.exr "
        "captures/a__intensity-4.exr; rm captures/*5.exr");
    const Finished whole = box.run("tehon " + check + " --report whole.html");
    const Finished merged = box.run(each_shard(3, check + " -o $i.part") +
                                    "tehon merge *.part -o merged.html --junit merged.xml");
    CHECK((whole.code == 1 && merged.code == 1));
    CHECK(merged.out == whole.out);
    CHECK(read_bytes(box / "merged.html") == read_bytes(box / "whole.html"));
    CHECK_HOLDS(read_bytes(box / "merged.xml"), R"(tests="5" failures="2")");
}

TEST_CASE("a sharded study gives the figures of a single one, and renders no picture twice") {
    const std::string study = GENERATE(as<std::string>(), "study a.toml --size 24x16 --samples 4",
                                       "study suite.toml --time-limit 0");
    const Sandbox box;
    box.write("a.toml", kYard);
    box.write("suite.toml", kYardSuite);
    const std::string command = study + " --vary render.msaa=1,2,4 --target rmse=0.5";
    Json whole = box.run("tehon " + command + " -o whole --json").json();
    Json merged =
        box.run(each_shard(3, command + " -o $i") + "rm a.toml; tehon merge 1 2 3 -o merged --json").json();
    CHECK(box.run("ls [123]/renders/* | wc -l").out == whole["rendered"].dump() + "\n");
    for (Json* results : {&whole, &merged}) {
        for (Json& row : (*results)["rows"]) row.erase("seconds");
    }
    CHECK(merged["rows"] == whole["rows"]);
    CHECK(box.run("diff -r whole/pictures merged/pictures").code == 0);
}

TEST_CASE("--slurm hands sbatch scripts that do the job, whatever the paths hold") {
    const auto [command, output, same] = GENERATE(table<std::string, std::string, std::string>(
        {{"render \"$d.toml\"", "-o \"$d/a.exr\"", "a.exr"},
         {"render \"$d.toml\" --frames 1-3", "-o \"$d/a.#.exr\"", "a.3.exr"},
         {"bake \"$d.toml\" -D 'probes={min=[0,0,0],max=[1,1,1],samples=4}'", "-o \"$d/a.probes\"",
          "a.probes"},
         {"batch suite.toml", "-o \"$d\"", "a__intensity-5.exr"},
         {"check suite.toml --golden golden --captures golden", "--report \"$d/a.html\"", "a.html"},
         {"study a.toml --size 8x8 --samples 2 --vary render.msaa=1,2", "-o \"$d\"",
          "pictures/a msaa=2.exr"}}));
    CAPTURE(command);
    const Sandbox box;
    const std::string name = "it's \"$(touch owned)\" %j\\ *";
    for (const std::string& scene : {name + ".toml", std::string("a.toml")}) box.write(scene, kYard);
    box.write("suite.toml", kYardSuite);
    // This one runs each task at once, and from another folder.
    box.write("bin/sbatch", R"(#!/bin/sh
printf '%s\n' "$@" >> options; tasks=1
for word; do case $word in --array=1-*) tasks=${word#*1-} ;; esac; done
for i in $(seq $tasks); do (cd / && SLURM_ARRAY_TASK_ID=$i sh "$word") >&2; done
echo '77;cluster')");
    const Finished result = box.run(fmt::format(
        "chmod +x bin/sbatch; PATH=$PWD/bin:$PATH; d={0}; mkdir \"$d\"; tehon batch suite.toml -o "
        "golden --quiet; tehon {1} {2} --quiet && mv \"$d\" whole && mkdir \"$d\" && "
        "tehon {1} {2} --slurm 2 --sbatch=--time=9 '--sbatch=--comment=a $b' --json",
        shell_word(name), command, output));
    CAPTURE(result.err);
    REQUIRE(result.code == 0);
    CHECK(result.json()["array_job"] == "77");
    CHECK(read_bytes(box / (name + "/" + same)) == read_bytes(box / ("whole/" + same)));
    CHECK(!std::filesystem::exists(box / "owned"));
    CHECK_HOLDS(read_bytes(box / "options"), "--time=9\n--comment=a $b\n--dependency=afterany:77\n");
}

TEST_CASE("--slurm keeps each array within the cluster's limits") {
    const auto [config, arrays] = GENERATE(table<std::string, std::string>(
        {{"MaxArraySize            = 4", "3 3 1 "},
         {"MaxArraySize = 1001\nSchedulerParameters = defer,max_array_tasks=5", "5 2 "},
         {"MaxArraySize = 8", "7 "}}));
    const Sandbox box;
    box.write("a.toml", kYard);
    box.write("bin/scontrol", "#!/bin/sh\necho '" + config + "'");
    box.write("bin/sbatch", R"(#!/bin/sh
tasks=1
for word; do case $word in --array=1-*) tasks=${word#*1-}; printf '%s ' $tasks >> arrays ;; --dep*) echo $word > merge ;; esac; done
for i in $(seq $tasks); do SLURM_ARRAY_TASK_ID=$i sh "$word"; done
wc -w < arrays)");
    const Finished result = box.run(
        "chmod +x bin/*; PATH=$PWD/bin:$PATH; tehon render a.toml -o whole.exr --quiet; tehon render a.toml "
        "-o a.exr --slurm 7 --json");
    REQUIRE(result.code == 0);
    CHECK(read_bytes(box / "arrays") == arrays);
    const Settings jobs = result.json()["array_jobs"];
    CHECK(jobs.size() == arrays.size() / 2);
    CHECK(read_bytes(box / "merge") == "--dependency=afterany:" + join(jobs, ":") + "\n");
    CHECK(read_bytes(box / "a.exr") == read_bytes(box / "whole.exr"));
}

TEST_CASE("a shard of a list that cannot start leaves no earlier run's part to be merged") {
    const auto [command, part] = GENERATE(table<std::string, std::string>(
        {{"check suite.toml --golden golden --captures golden -o 1.part", "1.part"},
         {"batch suite.toml -o out", "out/shard-1-of-1.part"},
         {"render a.toml --frames 1-2 -o f.#.exr", "f.shard-1-of-1.part"},
         {"study a.toml --size 8x8 --samples 1 --vary render.msaa=1 -o out", "out/shard-1-of-1.part"}}));
    CAPTURE(command);
    const Sandbox box;
    box.write("a.toml", kYard);
    box.write("suite.toml", kYardSuite);
    REQUIRE(box.run("tehon batch suite.toml -o golden && tehon " + command + " --shard 1/1").code == 0);
    REQUIRE(is_saved_work(box / part));
    CHECK(box.run("echo '[' | tee a.toml > suite.toml; tehon " + command + " --shard 1/1").code == 2);
    CHECK(!std::filesystem::exists(box / part));
}

TEST_CASE("names that are not UTF-8 come through a merge as they were") {
    const std::string frames = GENERATE(as<std::string>(), "1-3", "2");
    const Sandbox box;
    // In Shift-JIS.
    const std::string name = "\x8e\xe8\x96\x7b";
    box.write(name + ".toml", kYard);
    const std::string command = fmt::format("render '{0}.toml' --frames {1} -o $d/'{0}.#.exr'", name, frames);
    CHECK(box.run("d=parts; " + each_shard(2, command) + "d=whole; tehon " + command +
                  " && tehon merge parts -o merged && diff -r whole merged")
              .code == 0);
    CHECK(box.run("d=merged; tehon " + command + " --json").json()["rendered"] == 0);
}

TEST_CASE("a damaged part is made again, with a warning") {
    const Sandbox box;
    box.write("a.toml", kYard);
    const std::string shard = "tehon render a.toml --shard 1/1 -o 1.part";
    const Finished result =
        box.run(shard + "; truncate -s 900 1.part; " + shard + " && tehon merge 1.part -o a.exr");
    CHECK(result.code == 0);
    CHECK_HOLDS(result.err, "1.part: is damaged or cut short; it is made again");
}
