#include "load/shaders/shadertoy.h"

#include <regex>

#include "jit/declarations.h"

namespace tehon {
namespace {

std::set<std::string> names_in(std::string_view code, const std::regex& pattern) {
    std::set<std::string> names;
    for (std::cregex_iterator match(code.begin(), code.end(), pattern); match != std::cregex_iterator();
         ++match)
        names.insert(match->str(1));
    return names;
}

}  // namespace

std::string map_and_its_callees(const std::string& text, const Path& path, Inputs& inputs) {
    static const std::regex word(R"((\w{1,200}))"),
        assigned(R"((\w{1,200})(?:\.\w{1,4}|\[[^\]]{0,50}\])?\s{0,50}[-+*/]?=[^=])");
    const std::string code = without_comments(text);
    const Declarations declarations = with_context(path.string(), [&] { return find_declarations(code); });
    // An included file or a macro could define it, or call anything.
    if (code.find("#include") != std::string::npos || code.find("#define map") != std::string::npos)
        return text;
    if (std::ranges::count(declarations.functions, "map vec3", &FunctionDefinition::signature) == 0)
        fail("{}: needs a function map(vec3 p) that returns the distance; add one that calls yours",
             path.string());

    // Whole statements go, but the directives within them stay.
    std::string kept = code;
    std::multimap<std::string, const FunctionDefinition*> uncalled;
    for (const FunctionDefinition& f : declarations.functions) {
        if (code.find('#', f.begin) < f.end && f.name != "mainImage") continue;
        uncalled.emplace(f.name, &f);
        for (size_t at = f.begin; at < f.end;) {
            const size_t directive = std::min(code.find('#', at), f.end);
            blank(kept, at, directive);
            at = std::min(code.find('\n', directive), f.end);
        }
    }
    std::set<std::string> wanted = names_in(kept, word), used;
    for (wanted.insert("map"); !wanted.empty();) {
        const std::string name = wanted.extract(wanted.begin()).value();
        while (const auto called = uncalled.extract(name)) {
            const std::string body =
                code.substr(called.mapped()->begin, called.mapped()->end - called.mapped()->begin);
            kept.replace(called.mapped()->begin, body.size(), body);
            wanted.merge(names_in(body, word));
            used.merge(names_in(body, word));
        }
    }
    for (const auto& [name, f] : uncalled) {
        for (const std::string& global :
             names_in(std::string_view(code).substr(f->begin, f->end - f->begin), assigned)) {
            if (declarations.names.contains(global) && used.contains(global))
                inputs.warn(fmt::format("{}: {} sets {}, but only map() is run; set it there", path.string(),
                                        name, global));
        }
    }
    return kept;
}

}  // namespace tehon
