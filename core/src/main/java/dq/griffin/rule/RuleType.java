package dq.griffin.rule;

import dq.Spelling;
import dq.Words;
import dq.griffin.config.GriffinKeys;
import java.util.List;

/** A rule's {@code dsl.type}. */
public enum RuleType {
    DSL,
    SQL,
    OPERATION;

    /** Returns the rule's type. If it is absent or invalid, returns Griffin's default, {@link #DSL}. */
    public static RuleType of(GriffinKeys rule) {
        return of(rule, DSL);
    }

    static RuleType of(GriffinKeys rule, RuleType byDefault) {
        return rule.get("dsl.type").flatMap(value -> value.as(RuleType::named)).orElse(byDefault);
    }

    private static RuleType named(String name) {
        return switch (GriffinKeys.kind(name)) {
            case "griffindsl" -> DSL;
            case "sparksql" -> SQL;
            case "dfops", "dfopr", "dfoperations" -> OPERATION;
            default ->
                throw new IllegalArgumentException("unknown dsl.type " + Words.quoted(name)
                        + Spelling.hint(name, List.of("griffin-dsl", "spark-sql", "df-ops")));
        };
    }
}
