package dq.measure.cause;

import static java.util.stream.Collectors.joining;

import dq.Words;
import dq.config.YamlText;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A way in which values have changed between the source and the target. */
interface Change extends Serializable {
    /** Returns the name that results give this kind of change, such as {@code shifted}. */
    String kind();

    /** Returns words that complete "the values are". */
    String detail();

    boolean fits(ValuePair pair);

    /** Returns the rule-file key that accepts this change in a column, or "" if none does. */
    default String accept(String column) {
        return "";
    }

    /** Returns whether only the distance between the values can tell which tolerance would accept them. */
    default boolean needsDistance() {
        return false;
    }

    /** Returns whether this change would alter a value. Rows that it would leave alone say nothing of where it strikes. */
    default boolean couldStrike(@Nullable String value) {
        return value != null;
    }

    /**
     * Returns whether a pair is like those that fit, but does not fit. Many such pairs show that the others fit by chance.
     * For example, one in ten small errors ends on a round number.
     */
    default boolean narrowlyMisses(ValuePair pair) {
        return false;
    }

    /** Returns whether a single pair that fits is good evidence. Any two numbers differ by some amount, for example. */
    default boolean isTelling() {
        return false;
    }

    /** Values that have become one and the same, or, if that is null, values that fit no other change. */
    record Other(@Nullable String constant) implements Change {
        @Override
        public String kind() {
            return "other";
        }

        @Override
        public String detail() {
            return constant == null ? "different" : "now " + Words.quoted(constant);
        }

        @Override
        public boolean fits(ValuePair pair) {
            return constant == null || constant.equals(pair.target());
        }

        @Override
        public boolean needsDistance() {
            return constant == null;
        }
    }

    /** Each of some values has become one other value. */
    record Recoding(Map<String, String> codes) implements Change {
        private static final int MAX_WRITTEN = 12;

        @Override
        public String kind() {
            return "recoded";
        }

        @Override
        public String detail() {
            List<String> shown = codes.entrySet().stream()
                    .limit(2)
                    .map(code -> Words.bare(code.getKey()) + " → " + Words.bare(code.getValue()))
                    .toList();
            return "recoded (" + String.join(", ", shown)
                    + (codes.size() > 2 ? ", " + (codes.size() - 2) + " more)" : ")");
        }

        @Override
        public boolean fits(ValuePair pair) {
            return couldStrike(pair.source()) && Objects.equals(codes.get(pair.source()), pair.target());
        }

        @Override
        public boolean couldStrike(@Nullable String value) {
            return value != null && codes.containsKey(value);
        }

        @Override
        public String accept(String column) {
            return codes.size() > MAX_WRITTEN
                    ? ""
                    : codes.entrySet().stream()
                            .map(code -> YamlText.key(code.getKey()) + ": " + YamlText.scalar(code.getValue()))
                            .collect(joining(", ", "map: {" + column + ": {", "}}"));
        }
    }
}
