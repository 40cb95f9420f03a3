package dq.spark.sql;

import dq.sql.InferredTypes;
import dq.value.ColumnType;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The type that a column or nested value has in SQL. With no declared type and no kind, it is null in every row.
 *
 * @param parts an object's members, or an array's element type
 */
public record ColumnShape(
        String name, @Nullable ColumnType declared, InferredTypes.@Nullable Kind kind, List<ColumnShape> parts)
        implements Serializable {
    static ColumnShape of(String name, InferredTypes.@Nullable Kind kind) {
        return new ColumnShape(name, null, kind, List.of());
    }

    public boolean isNested() {
        return kind == InferredTypes.Kind.ARRAY || kind == InferredTypes.Kind.OBJECT;
    }
}
