#include "jit/kernel.h"

#include <exception>
#include <future>
#include <regex>

#include "base/module.h"
#include "jit/declarations.h"
#include "jit/front_end_process.h"
#include "math/elementary.h"

namespace tehon {
namespace {

const Compiler& compiler() {
    static const auto* const loaded = static_cast<const Compiler*>(load_module("compiler.so"));
    return *loaded;
}

constexpr Runtime kRuntime{sin, cos, tan, asin, acos, atan, exp, exp2, log, log2, atan2, pow};

/// Words a compiler's "file:line: cause" for the user, with the text of that line.
std::string explain(const std::string& message, const std::string& main_file,
                    const std::map<std::string, std::string>& texts) {
    static const std::regex located(R"(^(.{1,1000}?):(\d{1,9}): *(?:'' *: *)?(.{0,1000}))");
    std::smatch match;
    if (!std::regex_search(message, match, located)) return fmt::format("{}: {}", main_file, message);
    const auto file = texts.find(match.str(1));
    if (file == texts.end()) {
        return fmt::format(
            "{}: {} (found after the file's end: is a function missing, or a brace left open?)", main_file,
            match.str(3));
    }
    return fmt::format("{}:{}: {}\n    {}", match.str(1), match.str(2), match.str(3),
                       trim(line_of(file->second, std::stoi(match.str(2)))).substr(0, 200));
}

/// As in Unity, `sampler_X` and `samplerX` are texture X's, and any other is described by its name.
std::optional<Sampler> sampler_named(const std::string& name, const Properties& properties) {
    for (const auto& [texture, property] : properties) {
        if (std::holds_alternative<SampledTexture>(property) &&
            (name == "sampler" + texture || name == "sampler_" + texture))
            return std::get<SampledTexture>(property).sampler;
    }
    return inline_sampler(name);
}

class Host final : public KernelHost {
public:
    Host(const TextureUnits& textures, const ServiceHandler& services)
        : textures_(textures), services_(services) {}

    Vec4 read(TextureRead::Kind kind, const TextureRead& read) const override {
        return textures_.read(kind, read);
    }

    void serve(int service, Float* record, int packet) const override {
        // An exception cannot pass through compiled code.
        try {
            if (services_ && !failure) services_(service, record, packet);
        } catch (...) {
            failure = std::current_exception();
        }
    }

    mutable std::exception_ptr failure;

private:
    const TextureUnits& textures_;
    const ServiceHandler& services_;
};

}  // namespace

std::shared_ptr<const Program> compile_program(const ShaderSource& source, const Harness& harness,
                                               const std::set<std::string>& settings) {
    std::map<std::string, std::string> texts;
    std::set<std::string> declared;
    const auto prepared = [&](const SourceFile& file) {
        texts[file.name] = file.text;
        SourceFile mended{file.name, prepare_source(source.language, file, settings)};
        declared.merge(find_declarations(mended.text).names);
        return mended;
    };
    const TranslationUnit unit{
        source.language, assemble(source.language, prepared(source.file), harness),
        [&](const std::string& name, const std::string& from) {
            return prepared(source.include(name, from == kUnitName ? source.file.name : from));
        },
        settings};
    try {
        // LLVM loads while the front end works.
        std::future<const Compiler&> back_end = std::async(std::launch::async, compiler);
        const CompileRequest request{run_front_end(unit), harness.record_floats, harness.derivatives,
                                     kRuntime};
        return std::make_shared<Program>(
            Program{source.file.name, back_end.get().compile(request), declared});
    } catch (const Error& error) {
        throw Error(error.blame(), explain(error.what(), source.file.name, texts));
    }
}

Kernel::Kernel(std::shared_ptr<const Program> program, const Properties& properties)
    : program_(std::move(program)), uniforms_(size_t(program_->code.uniform_words)) {
    for (const Uniform& uniform : program_->code.uniforms) {
        const auto property = properties.find(uniform.name);
        if (uniform.scalars[0] == Uniform::Scalar::kSampler) {
            if (const auto sampler = sampler_named(uniform.name, properties))
                uniforms_[size_t(uniform.first_word)] = textures_.add(*sampler);
        } else if (property != properties.end()) {
            with_context(uniform.name, [&] { bind(uniform, property->second); });
        } else if (uniform.used) {
            unset_.push_back(uniform.name);
        }
    }
}

void Kernel::bind(const Uniform& uniform, const Property& property) {
    uint32_t* words = &uniforms_[size_t(uniform.first_word)];
    const bool is_texture = uniform.scalars[0] == Uniform::Scalar::kTexture;
    if (const auto* texture = std::get_if<SampledTexture>(&property)) {
        if (!is_texture) fail("is a number in {}, but is given a texture", program_->name);
        *words = textures_.add(*texture);
        return;
    }
    if (is_texture) fail("is a texture in {}, but is given numbers", program_->name);
    const auto* color = std::get_if<ColorProperty>(&property);
    if (color != nullptr) gamma_values_.emplace_back(&uniform, color->gamma);
    std::vector<double> numbers = color != nullptr ? color->linear : std::get<std::vector<double>>(property);
    const size_t wanted = uniform.scalars.size();
    // As in Unity, a colour without alpha is opaque, and a four-vector can set a shorter one.
    if (numbers.size() == 3 && wanted == 4) numbers.push_back(1);
    if (numbers.size() != wanted && (numbers.size() != 4 || wanted > 4)) {
        fail("takes {} number{} in {}, not {}", wanted, wanted == 1 ? "" : "s", program_->name,
             numbers.size());
    }
    for (size_t i = 0; i < wanted; ++i) {
        words[i] = uniform.scalars[i] == Uniform::Scalar::kFloat
                       ? std::bit_cast<uint32_t>(float(numbers[i]))
                       : uint32_t(int64_t(clamp(numbers[i], -0x1p31, 0x1p32 - 1)));
    }
}

Kernel Kernel::in_gamma_space() const {
    Kernel result = *this;
    for (const auto& [uniform, numbers] : gamma_values_) result.bind(*uniform, numbers);
    result.textures_.leave_undecoded();
    return result;
}

void Kernel::add_values_to(CacheKey& key) const {
    for (const Uniform& uniform : program_->code.uniforms) {
        for (size_t i = 0; uniform.used && i < uniform.scalars.size(); ++i)
            key.add(uniforms_[size_t(uniform.first_word) + i]);
    }
}

void Kernel::add_to(CacheKey& key) const {
    add_values_to(key.hold(program_));
    textures_.add_to(key);
}

void Kernel::run(Float* records, int packets, const ServiceHandler& services) const {
    const Host host(textures_, services);
    const bool ran_away = program_->code.entry(records, packets, uniforms_.data(), &host) != 0;
    if (host.failure) std::rethrow_exception(host.failure);
    if (ran_away)
        fail("{}: a loop had not ended after {} turns; is it endless?", program_->name, kMaxLoopTurns);
}

}  // namespace tehon
