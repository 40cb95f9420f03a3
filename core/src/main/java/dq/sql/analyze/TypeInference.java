package dq.sql.analyze;

import static java.util.Objects.requireNonNull;

import dq.Words;
import dq.config.YamlText;
import dq.engine.Dialect;
import dq.engine.Engine;
import dq.sql.InferredTypes;
import dq.value.ColumnType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Infers a column's SQL type from all its values, and warns about values that do not fit and so become null. */
public final class TypeInference {
    /**
     * The inferred type of a column.
     *
     * @param pure whether every value fits the type
     */
    public record InferredType(InferredTypes.Kind kind, boolean pure) {}

    private static final String CENSUS = """
            SELECT count(v), count(%s), count(%s),
                   count(*) FILTER (WHERE CASE WHEN v < ':' AND length(v) > 18 THEN %s AND try_cast(v AS BIGINT) IS NULL END),
                   count(*) FILTER (WHERE CASE WHEN v < '1' THEN %s END),
                   count(*) FILTER (WHERE %s), count(*) FILTER (WHERE %s), count(*) FILTER (WHERE %s)
            FROM (%s)""";

    /** The number of values of each kind. Long integers are those that a BIGINT cannot hold. */
    private record ValueCounts(
            long values,
            long numbers,
            long integers,
            long longIntegers,
            long zeroLed,
            long booleans,
            long arrays,
            long objects) {
        InferredTypes.Kind number() {
            return numbers == integers
                    ? InferredTypes.Kind.BIGINT
                    : numbers == integers + longIntegers ? InferredTypes.Kind.DECIMAL : InferredTypes.Kind.DOUBLE;
        }

        long fitting(InferredTypes.Kind kind) {
            return switch (kind) {
                case BIGINT, DECIMAL, DOUBLE -> numbers;
                case BOOLEAN -> booleans;
                case ARRAY -> arrays;
                case OBJECT -> objects;
                case STRING -> values;
            };
        }

        InferredTypes.Kind kind(int tenths) {
            return Stream.of(number(), InferredTypes.Kind.BOOLEAN, InferredTypes.Kind.ARRAY, InferredTypes.Kind.OBJECT)
                    .filter(kind -> fitting(kind) * 10 >= values * tenths && (zeroLed == 0 || !kind.numeric()))
                    .findFirst()
                    .orElse(InferredTypes.Kind.STRING);
        }
    }

    public final Engine engine;
    private final InferredTypes types;
    private final Consumer<String> warnings;
    private final Map<String, Optional<InferredType>> inferreds = new HashMap<>();
    private final Map<String, Boolean> purities = new HashMap<>();
    private final Map<String, List<String>> keys = new HashMap<>();

    public TypeInference(Engine engine, InferredTypes types, Consumer<String> warnings) {
        this.engine = engine;
        this.types = types;
        this.warnings = warnings;
    }

    /** Returns the column's inferred type, or empty if the column has had no value yet. */
    public Optional<InferredType> of(SourceValues column) {
        return inferreds.computeIfAbsent(column.texts().query(), query -> infer(column));
    }

    private Optional<InferredType> infer(SourceValues column) {
        // An earlier window's type could make this window's values null, so reuse it only if that is tolerated.
        boolean tolerant = column.table().toleratesMismatches();
        Optional<InferredTypes.Kind> kept = tolerant ? types.of(column.key()) : Optional.empty();
        if (kept.isPresent() && (kept.get() == InferredTypes.Kind.STRING || kept.get() == InferredTypes.Kind.OBJECT)) {
            return Optional.of(new InferredType(kept.get(), true));
        }
        ValueCounts counts = census(column);
        if (counts.values() == 0) {
            return kept.map(kind -> new InferredType(kind, true));
        }
        // A numeric type widens, so that whole prices in the first window do not make later fractions null.
        InferredTypes.Kind kind = kept.map(
                        known -> known.numeric() && counts.number().compareTo(known) > 0 ? counts.number() : known)
                .orElseGet(() -> counts.kind(tolerant ? 9 : 10));
        types.keep(column.key(), kind);
        boolean pure = kind == InferredTypes.Kind.OBJECT || counts.fitting(kind) == counts.values();
        if (!pure) {
            Dialect dialect = column.dialect();
            String fits = kind.numeric()
                    ? dialect.number("v") + " IS NOT NULL"
                    : kind == InferredTypes.Kind.BOOLEAN
                            ? dialect.fits("v", ColumnType.Simple.BOOLEAN)
                            : dialect.nesting().isJson("v", '[');
            warnOfMismatches(
                    column,
                    fits,
                    kind.numeric() ? "a number" : kind == InferredTypes.Kind.BOOLEAN ? "a boolean" : "an array",
                    "; types: {" + YamlText.key(column.path()) + ": string} keeps the text");
        }
        return Optional.of(new InferredType(kind, pure));
    }

    private ValueCounts census(SourceValues column) {
        Dialect dialect = column.dialect();
        long[] n = new long[8];
        engine.query(
                CENSUS.formatted(
                        dialect.number("v"),
                        dialect.integer("v"),
                        dialect.matches("v", "[+-]?[0-9]{1,38}"),
                        dialect.matches("v", "[+-]?0[0-9]+"),
                        dialect.fits("v", ColumnType.Simple.BOOLEAN),
                        dialect.nesting().isJson("v", '['),
                        dialect.nesting().isJson("v", '{'),
                        column.texts().query()),
                row -> Arrays.setAll(n, row::count));
        return new ValueCounts(n[0], n[1], n[2], n[3], n[4], n[5], n[6], n[7]);
    }

    /** Returns whether every value of a column fits its declared type, and warns if not. */
    public boolean allValuesFit(SourceValues column, ColumnType type) {
        return type == ColumnType.Simple.STRING
                || purities.computeIfAbsent(
                        column.texts().query(),
                        query -> !warnOfMismatches(
                                column, column.dialect().fits("v", type), "of type " + type.label(), ""));
    }

    private boolean warnOfMismatches(SourceValues column, String fits, String sort, String remedy) {
        boolean[] any = new boolean[1];
        engine.query(
                "SELECT count(*), min(v) FROM (%s) WHERE v IS NOT NULL AND NOT (%s)"
                        .formatted(column.texts().query(), fits),
                row -> {
                    any[0] = row.count(0) > 0;
                    if (any[0]) {
                        warnings.accept("%s: in SQL %s is %s, which leaves %s null, such as %s%s"
                                .formatted(
                                        column.table().source(),
                                        column.path(),
                                        sort,
                                        Words.count(row.count(0), "value"),
                                        Words.quoted(row.text(1)),
                                        remedy));
                    }
                });
        return any[0];
    }

    /** Returns the sorted names of all members of the objects among the values. */
    public List<String> memberNames(ColumnTexts texts) {
        return keys.computeIfAbsent(texts.query(), query -> {
            List<String> names = new ArrayList<>();
            engine.query(
                    "SELECT DISTINCT v FROM (%s) ORDER BY 1"
                            .formatted(texts.keys().query()),
                    row -> names.add(requireNonNull(row.text(0))));
            return names;
        });
    }
}
