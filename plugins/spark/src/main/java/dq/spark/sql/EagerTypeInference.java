package dq.spark.sql;

import dq.engine.Engine;
import dq.sql.InferredTypes;
import dq.sql.analyze.SourceValues;
import dq.sql.analyze.TypeInference;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Infers types before they are needed, and holds back each warning until the SQL is known to use those values. */
final class EagerTypeInference {
    final TypeInference inference;
    private final Consumer<String> warnings;

    /** The warnings held back, keyed by the query that selects the values. */
    private final Map<String, String> held = new HashMap<>();

    private String current = "";

    EagerTypeInference(Engine engine, InferredTypes types, Consumer<String> warnings) {
        this.warnings = warnings;
        inference = new TypeInference(engine, types, warning -> held.put(current, warning));
    }

    /** Returns the inferred type, or empty if all the values are null. */
    Optional<InferredTypes.Kind> kind(SourceValues values) {
        current = values.texts().query();
        return inference.of(values).map(TypeInference.InferredType::kind);
    }

    /** Warns about values that do not fit their type and so are null in SQL. */
    void warn(SourceValues values) {
        current = values.texts().query();
        Optional.ofNullable(values.declared()).ifPresent(type -> inference.allValuesFit(values, type));
        Optional.ofNullable(held.get(current)).ifPresent(warnings);
    }
}
