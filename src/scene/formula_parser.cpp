#include "scene/formula_parser.h"

#include <fmt/format.h>

#include <cctype>
#include <charconv>

#include "base/error.h"

namespace raywright {
namespace {

struct FormulaName {
  std::string_view name;
  FormulaStep step;
};

constexpr auto kFormulaNames = std::to_array<FormulaName>({
    {"x", {FormulaStep::kX}},
    {"y", {FormulaStep::kY}},
    {"z", {FormulaStep::kZ}},
    {"pi", {FormulaStep::kNumber, std::numbers::pi}},
    {"sqrt", {FormulaStep::kSqrt}},
    {"abs", {FormulaStep::kAbs}},
    {"min", {FormulaStep::kMin}},
    {"max", {FormulaStep::kMax}},
    {"sin", {FormulaStep::kSin}},
    {"cos", {FormulaStep::kCos}},
    {"exp", {FormulaStep::kExp}},
    {"log", {FormulaStep::kLog}},
});

constexpr int kMaxFormulaNesting = 200;
constexpr double kLargestWholeExponent = 1 << 20;

/// By recursive descent, with Lua's precedence: -x^2 is -(x^2), and 2^3^2 is 2^9.
class FormulaParser {
 public:
  explicit FormulaParser(std::string_view text) : text_(text) {}

  std::vector<FormulaStep> parse() && {
    sum();
    if (take('=')) {
      sum();
      emit({FormulaStep::kSubtract});
    }
    if (peek() != '\0') fail("expected an operator (a product needs its *)");
    return std::move(steps_);
  }

 private:
  void sum() {
    product();
    for (char sign = peek(); take('+') || take('-'); sign = peek()) {
      product();
      emit({sign == '+' ? FormulaStep::kAdd : FormulaStep::kSubtract});
    }
  }

  void product() {
    factor();
    for (char sign = peek(); take('*') || take('/'); sign = peek()) {
      factor();
      emit({sign == '*' ? FormulaStep::kMultiply : FormulaStep::kDivide});
    }
  }

  void factor() {
    if (++nesting_ > kMaxFormulaNesting)
      fail(fmt::format("it nests deeper than the limit of {}", kMaxFormulaNesting));
    if (take('-')) {
      factor();
      emit({FormulaStep::kNegate});
    } else if (take('+')) {
      factor();
    } else {
      atom();
      if (take('^')) power();
    }
    --nesting_;
  }

  /// A whole exponent works for any base; any other goes through the logarithm.
  void power() {
    const size_t base_end = steps_.size();
    factor();
    const double exponent = steps_.back().constant;
    if (steps_.back().op != FormulaStep::kNumber || exponent != std::round(exponent) ||
        std::abs(exponent) > kLargestWholeExponent) {
      steps_.insert(steps_.begin() + static_cast<ptrdiff_t>(base_end), {FormulaStep::kLog});
      emit({FormulaStep::kMultiply});
      emit({FormulaStep::kExp});
      return;
    }
    steps_.pop_back();
    --height_;
    emit({FormulaStep::kWholePower, std::abs(exponent)});
    if (exponent < 0) emit({FormulaStep::kInvert});
  }

  void atom() {
    const auto first = static_cast<unsigned char>(peek());
    if (take('(')) {
      sum();
      expect(')');
    } else if (std::isalpha(first) != 0) {
      named();
    } else {
      double number = 0;
      const auto [end, error] = std::from_chars(text_.data() + at_, text_.data() + text_.size(), number);
      if (error != std::errc{}) fail("expected a number, a name or a bracket");
      at_ = static_cast<size_t>(end - text_.data());
      emit({FormulaStep::kNumber, number});
    }
  }

  void named() {
    size_t end = at_;
    while (end < text_.size() &&
           (std::isalnum(static_cast<unsigned char>(text_[end])) != 0 || text_[end] == '_'))
      ++end;
    const std::string_view word = text_.substr(at_, end - at_);
    const auto* known = std::ranges::find(kFormulaNames, word, &FormulaName::name);
    if (known == kFormulaNames.end()) {
      std::string names;
      for (const FormulaName& entry : kFormulaNames) names += fmt::format(" {}", entry.name);
      fail(fmt::format("'{}' is not one of{}", word, names));
    }
    at_ = end;
    const FormulaStep step = known->step;
    if (step.operands() == 0) return emit(step);
    expect('(');
    sum();
    if (step.operands() == 1) {
      emit(step);
    } else {
      expect(',');
      do {
        sum();
        emit(step);
      } while (take(','));
    }
    expect(')');
  }

  /// Works out at once what has only numbers for operands.
  void emit(FormulaStep step) {
    const auto operands = static_cast<size_t>(step.operands());
    const bool constant =
        operands > 0 && std::ranges::all_of(std::span(steps_).last(operands), [](const FormulaStep& operand) {
          return operand.op == FormulaStep::kNumber;
        });
    steps_.push_back(step);
    height_ += 1 - step.operands();
    if (height_ > kFormulaStackSize)
      fail(fmt::format("it holds more than the limit of {} values at once", kFormulaStackSize));
    if (steps_.size() > kMaxFormulaSteps)
      fail(fmt::format("it is longer than the limit of {} steps", kMaxFormulaSteps));
    if (!constant) return;
    const double value = evaluate<double>(std::span(steps_).last(operands + 1), {}).value;
    if (!std::isfinite(value)) fail("a constant is infinite or undefined");
    steps_.resize(steps_.size() - operands);
    steps_.back() = {FormulaStep::kNumber, value};
  }

  char peek() {
    at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
    return at_ < text_.size() ? text_[at_] : '\0';
  }

  bool take(char wanted) {
    if (peek() != wanted) return false;
    ++at_;
    return true;
  }

  void expect(char wanted) {
    if (!take(wanted)) fail(fmt::format("expected '{}'", wanted));
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw Error(at_ < text_.size() ? fmt::format("in the formula, at character {}: {}", at_ + 1, cause)
                                   : fmt::format("at the end of the formula: {}", cause));
  }

  std::string_view text_;
  size_t at_ = 0;
  int nesting_ = 0;
  int height_ = 0;
  std::vector<FormulaStep> steps_;
};

}  // namespace

std::vector<FormulaStep> parse_formula(std::string_view text) {
  return FormulaParser(text).parse();
}

}  // namespace raywright
