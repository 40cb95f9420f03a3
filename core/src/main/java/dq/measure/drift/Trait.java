package dq.measure.drift;

import dq.value.Decimals;
import dq.value.TimeFormat;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Something that a value has or lacks. The shares of these describe a column's format, even if it is free text. */
enum Trait {
    NUMBER("are numbers", value -> value.length() <= 40 && Decimals.parse(value).isPresent()),
    TIME(
            "are ISO 8601 times",
            value -> value.length() >= 10
                    && value.length() <= 40
                    && value.charAt(4) == '-'
                    && TimeFormat.of(TimeFormat.Shape.EITHER).read(value) != null),
    DATE(
            "look like dates",
            Pattern.compile(
                            "(\\d{4}([-/.])\\d\\d?\\2\\d\\d?|\\d\\d?([-/. ])(\\d\\d?|[A-Za-z]{3})\\3\\d{4}|[A-Za-z]{3} \\d\\d?,? \\d{4})([ T_:].{0,30})?")
                    .asMatchPredicate()),
    NO_DATE(
            "are a placeholder such as 1970-01-01",
            Pattern.compile("(?s)(1970-01-01|1900-01-01|1899-12-3|000[01]-|9999-).*")
                    .asMatchPredicate()),
    ZERO("are 0", Pattern.compile("[-+]?0+(\\.0*)?").asMatchPredicate()),
    NEGATIVE("are negative", Pattern.compile("-[0.]*[1-9][\\d.]*").asMatchPredicate()),
    NINES("are a placeholder such as 9999", Pattern.compile("-?9{3,}(\\.0*)?").asMatchPredicate()),
    BLANK("are blank", String::isBlank),
    PADDED(
            "start or end with a space",
            value -> !value.isBlank() && value.strip().length() < value.length()),
    BRACKETS("have a bracket or a quote", any("{}[]<>\"")),
    GARBLED("have Ã, Â or the replacement character", any("ÃÂ\uFFFD")),
    NON_ASCII("have characters beyond ASCII", value -> value.chars().anyMatch(c -> c > 0x7F)),
    LOWER("have small letters", value -> value.chars().anyMatch(Character::isLowerCase)),
    UPPER("have capitals", value -> value.chars().anyMatch(Character::isUpperCase)),
    DIGITS("have digits", value -> value.chars().anyMatch(Character::isDigit)),
    ZEROS(
            "have a leading zero",
            value -> value.length() > 1 && value.charAt(0) == '0' && Character.isDigit(value.charAt(1))),
    SPACE("have a space", any(" ")),
    DOT("have a dot", any(".")),
    COMMA("have a comma", any(",")),
    DASH("have a hyphen", any("-")),
    SLASH("have a slash", any("/")),
    COLON("have a colon", any(":")),
    AT("have an @", any("@")),
    SYMBOL("have one of + _ # % ? * |", any("+_#%?*|"));

    final String words;

    @SuppressWarnings("ImmutableEnumChecker") // The tests hold no state.
    final Predicate<String> test;

    Trait(String words, Predicate<String> test) {
        this.words = words;
        this.test = test;
    }

    private static Predicate<String> any(String characters) {
        return value -> value.chars().anyMatch(c -> characters.indexOf(c) >= 0);
    }
}
