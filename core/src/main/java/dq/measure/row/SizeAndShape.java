package dq.measure.row;

import dq.Spelling;
import dq.Words;
import dq.config.ConfigValue;
import dq.config.Key;
import dq.config.Section;
import dq.engine.Dialect;
import dq.value.Decimals;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** The constraints of a schema measure that do not depend on the column's type: lengths, steps, arrays and objects. */
final class SizeAndShape {
    static final List<Key> KEYS = List.of(
            Key.count("min-length", "The fewest characters that conform."),
            Key.count("max-length", "The most characters that conform."),
            Key.text("multiple-of", "A number of which the value must be a whole multiple."),
            Key.count("min-items", "The fewest elements of an array, or fields of an object."),
            Key.count("max-items", "The most elements of an array, or fields of an object."),
            Key.flag("unique-items", "Whether an array's elements must all differ."),
            Key.texts("required-fields", "The fields that an object must have, unless it is null itself."));

    /** A test that a value must pass, as SQL over the value's text, and the words for a value that does not. */
    record Test(BiFunction<Dialect, String, String> holds, String words) {}

    private SizeAndShape() {}

    /** Returns the test for {@code type: array} or {@code type: object}, which are not types that a source can declare. */
    static Optional<Test> container(Section keys) {
        return keys.get("type")
                .flatMap(ConfigValue::text)
                .map(Spelling::fold)
                .filter(type -> type.matches("array|object"))
                .map(type -> test(type.equals("array") ? ValueTest.ARRAY : ValueTest.OBJECT, "", "is not an " + type));
    }

    static List<Test> read(Section keys) {
        List<Test> tests = new ArrayList<>();
        container(keys).ifPresent(tests::add);
        Optional<Integer> shortest = keys.get("min-length").flatMap(ConfigValue::count);
        Optional<Integer> longest = keys.get("max-length").flatMap(ConfigValue::count);
        if (shortest.orElse(0) > longest.orElse(Integer.MAX_VALUE)) {
            keys.problem("min-length is above max-length, so no value could conform");
        }
        shortest.ifPresent(least -> tests.add(new Test(
                (dialect, text) -> "length(" + text + ") >= " + least,
                "is shorter than " + Words.count(least, "character"))));
        longest.ifPresent(most -> tests.add(new Test(
                (dialect, text) -> "length(" + text + ") <= " + most,
                "is longer than " + Words.count(most, "character"))));
        keys.get("multiple-of")
                .flatMap(value -> value.as(SizeAndShape::step))
                .ifPresent(step -> tests.add(test(ValueTest.MULTIPLE_OF, step, "is not a multiple of " + step)));
        keys.get("min-items")
                .flatMap(ConfigValue::count)
                .ifPresent(least -> tests.add(
                        test(ValueTest.MIN_ITEMS, least, "is not at least " + Words.count(least, "item") + " long")));
        keys.get("max-items")
                .flatMap(ConfigValue::count)
                .ifPresent(most -> tests.add(
                        test(ValueTest.MAX_ITEMS, most, "is not at most " + Words.count(most, "item") + " long")));
        if (keys.flag("unique-items")) {
            tests.add(test(ValueTest.UNIQUE_ITEMS, "", "is not free of repeated items"));
        }
        keys.get("required-fields")
                .map(ConfigValue::texts)
                .orElse(List.of())
                .forEach(field -> tests.add(test(ValueTest.HAS_FIELD, field, "is without " + field)));
        return tests;
    }

    private static Test test(ValueTest test, Object argument, String words) {
        return new Test((dialect, text) -> test.sql(dialect, text, argument.toString()), words);
    }

    private static String step(String text) {
        if (Decimals.parse(text).filter(number -> number.signum() > 0).isEmpty()) {
            throw new IllegalArgumentException("multiple-of is a number above 0, not " + Words.quoted(text));
        }
        return text;
    }
}
