// The manual is held to what it shows.
#include <regex>

#include "support/support.h"

using namespace tehon;

namespace {

std::vector<Path> manual_pages() {
    std::vector<Path> pages = {source_path("README.md")};
    for (const auto& entry : std::filesystem::directory_iterator(source_path("docs"))) {
        if (extension_of(entry.path()) == ".md") pages.push_back(entry.path());
    }
    return pages;
}

/// Stands in for the command. It keeps pictures small and samples few, unless the page has chosen them.
constexpr std::string_view kQuickTehon = R"(tehon() {
    more=
    case $1 in render | batch | study) case $* in *--size* | *--crop* | *--pixel*) ;; *) more="--size 48x27" ;; esac ;; esac
    case $1 in study) more="$more --size 32x18 --time-limit 0" ;; esac
    command tehon "$@" $more
}
)";

}  // namespace

// A block marked `sh` is run, and one marked `toml NAME` is saved first. `console` needs what a test lacks.
TEST_CASE("the commands that each page shows run, in their order") {
    for (const Path& page : manual_pages()) {
        CAPTURE(page);
        const Sandbox box;
        std::string script(kQuickTehon), block, mark;
        for (const std::string& line : split(read_bytes(page), '\n')) {
            if (!line.starts_with("```")) {
                block += line + "\n";
                continue;
            }
            if (mark == "sh") script += block;
            if (mark.find(' ') != std::string::npos) box.write(mark.substr(mark.find(' ') + 1), block);
            mark = line.substr(3);
            block.clear();
        }
        box.write("page.sh", script);
        const Finished result =
            box.run(fmt::format("cp -r {} . && bash -ex page.sh", quote(source_path("scenes"))));
        CAPTURE(result.err);
        CHECK(result.code == 0);
    }
}

TEST_CASE("every link in the manual leads somewhere") {
    const std::regex link(R"(\]\(([^):#]*)(?:#([^)]*))?\))");
    for (const Path& page : manual_pages()) {
        const std::string text = read_bytes(page);
        for (auto match = std::sregex_iterator(text.begin(), text.end(), link);
             match != std::sregex_iterator(); ++match) {
            const Path target = match->str(1).empty() ? page : page.parent_path() / match->str(1);
            CAPTURE(page, match->str());
            REQUIRE(std::filesystem::exists(target));
            if (match->str(2).empty()) continue;
            const std::string headings = std::regex_replace(
                std::regex_replace(lowercase(read_bytes(target)), std::regex("[^a-z0-9_# \n-]"), ""),
                std::regex(" "), "-");
            CHECK(headings.find("#-" + match->str(2) + "\n") != std::string::npos);
        }
    }
}
