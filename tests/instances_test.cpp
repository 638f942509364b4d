// Models with very many instances.
#include <random>

#include "compare/comparison.h"
#include "image/marks.h"
#include "support/support.h"

using namespace tehon;

namespace {

const std::string kThicket = R"(
render.size = [48, 32]
camera = { position = [0, 3, 6], look_at = [0, 0, 0] }
environment.color = 0.4
lights.sun = { type = "directional", direction = [-1, -2, -1], intensity = 3 }
materials.grey.color = 0.7
objects.thicket = { mesh = "a.gltf", material = "grey" }
)";

constexpr size_t kThicketSeen = 40'000;

/// Octahedra, turned, stretched and some mirrored. Those after the first kThicketSeen are far under the rest.
/// The attributes of GPU instances are interleaved.
void write_thicket(const Sandbox& box, size_t count, bool as_nodes = false) {
    std::vector<float> numbers{1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1};
    for (const int corner : {0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5})
        numbers.push_back(std::bit_cast<float>(corner));
    const size_t mesh_bytes = 4 * numbers.size();
    std::mt19937 random(7);
    const auto between = [&](float low, float high) {
        return low + (high - low) * float(random() >> 8) * 0x1p-24f;
    };
    std::string nodes, roots;
    for (size_t i = 0; i < count; ++i) {
        const std::array<double, 10> n{between(-4, 4),
                                       between(0, 1) - (i < kThicketSeen ? 0 : 500),
                                       between(-4, 4),
                                       between(-1, 1),
                                       between(-1, 1),
                                       between(-1, 1),
                                       1,
                                       between(0.02f, 0.06f) * (i % 5 == 0 ? -1 : 1),
                                       0.03125,
                                       0.0625};
        if (!as_nodes) {
            numbers.insert(numbers.end(), n.begin(), n.end());
            continue;
        }
        nodes += fmt::format(
            R"(, {{"mesh": 0, "translation": [{}, {}, {}], "rotation": [{}, {}, {}, {}], "scale": [{}, {}, {}]}})",
            n[0], n[1], n[2], n[3], n[4], n[5], n[6], n[7], n[8], n[9]);
        roots += fmt::format(", {}", i + 1);
    }
    const std::string first = as_nodes ? "{}" : R"({"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing":
        {"attributes": {"TRANSLATION": 2, "ROTATION": 3, "SCALE": 4}}}})";
    box.write("a.bin", {reinterpret_cast<const char*>(numbers.data()), 4 * numbers.size()});
    box.write(
        "a.gltf",
        fmt::format(R"({{"asset": {{"version": "2.0"}}, "buffers": [{{"uri": "a.bin", "byteLength": {0}}}],
        "bufferViews": [{{"buffer": 0, "byteLength": {1}}}, {{"buffer": 0, "byteLength": {0}, "byteStride": 40}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3"}},
            {{"bufferView": 0, "byteOffset": 72, "componentType": 5125, "count": 24, "type": "SCALAR"}},
            {{"bufferView": 1, "byteOffset": {1}, "componentType": 5126, "count": {4}, "type": "VEC3"}},
            {{"bufferView": 1, "byteOffset": {2}, "componentType": 5126, "count": {4}, "type": "VEC4"}},
            {{"bufferView": 1, "byteOffset": {3}, "componentType": 5126, "count": {4}, "type": "VEC3"}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0, "NORMAL": 0}}, "indices": 1}}]}}],
        "nodes": [{5}{6}], "scenes": [{{"nodes": [0{7}]}}]}})",
                    4 * numbers.size(), mesh_bytes, mesh_bytes + 12, mesh_bytes + 28, count, first, nodes,
                    roots));
}

Path write_nodes(const Sandbox& box, const std::string& nodes) {
    write_thicket(box, 1);
    std::string text = read_bytes(box / "a.gltf");
    return box.write("a.gltf", text.substr(0, text.find("\"nodes\"")) + nodes + "}");
}

}  // namespace

TEST_CASE("a traced instance takes under 200 bytes") {
    if (TEHON_SANITIZE != 0) return;
    const Sandbox box;
    box.write("a.toml", kThicket);
    const auto peak_bytes = [&](size_t count) {
        write_thicket(box, count);
        const Finished run = box.run(
            "python3 -c 'import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
            "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)' "
            "tehon render a.toml -o a.exr --mode path --samples 1 --threads 1 --quiet");
        REQUIRE(run.code == 0);
        return 1024 * std::stod(run.out);
    };
    CHECK((peak_bytes(1'000'000) - peak_bytes(100'000)) / 900'000 < 200);
}

TEST_CASE("instances look the same however many others there are, and as nodes") {
    const Sandbox box;
    const Settings direct = {"render={mode='path',samples=1,max_bounces=1,aov='normal,depth'}",
                             "environment.color=0"};
    write_thicket(box, kThicketSeen);
    const Image few = box.render(kThicket, direct);
    CHECK(mean_color(few).x > 0.05);
    write_thicket(box, kThicketSeen, true);
    CHECK(same_bits(few, box.render(kThicket, direct)));
    write_thicket(box, 2 * kThicketSeen);
    CHECK(same_bits(few, box.render(kThicket, direct)));
}

TEST_CASE("plain nodes keep their numbers among the others") {
    const Sandbox box;
    // Each has the mesh at x = 1 to 5, in order.
    const std::string nodes = GENERATE(
        R"("nodes": [{"mesh": 0, "translation": [1, 0, 0], "name": "],\"nodes\":[{"}, {"mesh": 0, "translation": [2, 0, 0], "children": [3, 2]},
            {"mesh": 0, "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 1,0,0,1]}, {"mesh": 0, "translation": [2, 0, 0], "children": [4]},
            {"mesh": 0, "translation": [1, 0, 0], "extras": {"nodes": [{}]}} ])",
        R"("copyright": "nodes", "skins": [], "nodes":[{"mesh":0,"translation":[1,0,0],"children":[]},{},{"mesh":0,"translation":[2,0,0]},
            {"mesh":0,"translation":[3,0,0]},{"mesh":0,"translation":[4,0,0]},{"mesh":0,"translation":[5,0,0],"children":[]}])");
    std::vector<double> places;
    const Scene scene = load(write_nodes(box, nodes));
    for (const Instance& instance : scene.instances) places.push_back(instance.world_from_object()[0][3]);
    CHECK(places == std::vector<double>{1, 2, 3, 4, 5});
}

TEST_CASE("a fault in a plain node is reported under its number") {
    const auto [nodes, message] = GENERATE(table<std::string, std::string>(
        {{R"([{"mesh": 0}, {"scale": [1, 2]}])", "nodes[1].scale has 2 numbers"},
         {R"([{"mesh": 0}, {"children": ["a"]}])", "nodes[1].children[0]"},
         {R"([{"mesh": 0}, 7])", "nodes[1] is 7"},
         {R"([{"mesh": 0}, {"rotation": [0, 0, 0, 0]}])", "node 1: a rotation"},
         {R"([{"mesh": 0}, {"mesh": 1}])", "node 1: there is no mesh 1"},
         {R"([{"mesh": 0}, ])", "parse error at line"}}));
    const Sandbox box;
    write_nodes(box, "\"nodes\": " + nodes);
    CHECK_HOLDS(box.error_of("a.gltf"), message);
}

TEST_CASE("an outline is counted in its instance's run") {
    const Sandbox box;
    write_thicket(box, 3);
    CHECK(box.render(kThicket, {"materials.grey.outline.width=0.01"}).metadata[kInstancesKey] ==
          "thicket\tgrey\t6\n");
}

TEST_CASE("a golden names a run of instances in one line, and one that has a line for each is read too") {
    const Sandbox box;
    write_thicket(box, 3);
    box.write("a.toml", kThicket +
                            "materials.red.color = [1, 0, 0]\nobjects.wall = { shape = 'cube', material = "
                            "'red', scale = 2 }");
    Image golden = render_file(box / "a.toml").image;
    CHECK(golden.metadata[kInstancesKey] == "thicket\tgrey\t3\nwall\tred\n");
    if (GENERATE(false, true))
        golden.metadata[kInstancesKey] = "thicket\tgrey\nthicket\tgrey\nthicket\tgrey\nwall\tred\n";
    const Comparison c = compare_images(std::move(golden), render_file(box / "a.toml").image, {});
    for (const int instance : {1, 2, 3}) CHECK(instance_named(c.pair, instance).object == "thicket");
    CHECK(instance_named(c.pair, 4).material == "red");
    for (const int instance : {0, 6}) CHECK(instance_named(c.pair, instance).object == "(background)");
}
