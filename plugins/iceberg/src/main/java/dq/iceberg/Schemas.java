package dq.iceberg;

import dq.pipeline.TableTarget;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Converts between a pipeline's columns and Iceberg schemas. */
final class Schemas {
    private Schemas() {}

    static Schema of(List<TableTarget.Column> columns) {
        List<Types.NestedField> fields = new ArrayList<>();
        for (TableTarget.Column column : columns) {
            // Leave room for the ids of a map's key and value. Creating the table reassigns all ids.
            int id = 3 * fields.size() + 1;
            Type type = switch (column.type()) {
                case TEXT -> Types.StringType.get();
                case INTEGER -> Types.LongType.get();
                case FRACTION -> Types.DoubleType.get();
                case BOOLEAN -> Types.BooleanType.get();
                case INSTANT -> Types.TimestampType.withZone();
                case TEXT_MAP ->
                    Types.MapType.ofOptional(id + 1, id + 2, Types.StringType.get(), Types.StringType.get());
            };
            fields.add(Types.NestedField.optional(id, column.name(), type));
        }
        return new Schema(fields);
    }

    static TableTarget.Layout layout(Schema schema) {
        return new TableTarget.Layout(
                schema.columns().stream().map(Types.NestedField::name).toList(),
                schema.columns().stream()
                        .filter(Types.NestedField::isRequired)
                        .map(Types.NestedField::name)
                        .toList());
    }
}
