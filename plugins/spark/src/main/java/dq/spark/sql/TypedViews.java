package dq.spark.sql;

import dq.engine.Table;
import dq.spark.SparkEngine;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.MetadataBuilder;

/** Builds the typed views for one analysis of a rule's SQL, and recognises them and their columns in the plan. */
final class TypedViews {
    /** The metadata key that identifies a view's column. Spark keeps metadata when a column is only renamed. */
    private static final String SLOT = "dq.slot";

    /** A view's column. */
    record Place(TypedView view, TypedView.Slot slot) {}

    private final SparkEngine engine;
    private final List<Place> places = new ArrayList<>();

    /** The views, keyed by random aliases that a rule cannot guess. */
    private final Map<String, TypedView> views = new LinkedHashMap<>();

    TypedViews(SparkEngine engine) {
        this.engine = engine;
    }

    Dataset<?> typed(TypedView view) {
        List<Column> columns = new ArrayList<>();
        for (TypedView.Slot slot : view.slots()) {
            columns.add(functions
                    .expr(TypeConversions.sql(slot.text(), slot.shape(), engine.udfs))
                    .as(
                            slot.shape().name(),
                            new MetadataBuilder().putLong(SLOT, places.size()).build()));
            places.add(new Place(view, slot));
        }
        String alias = UUID.randomUUID().toString();
        views.put(alias, view);
        return engine.sql("SELECT * FROM " + view.table().relation())
                .select(columns.toArray(Column[]::new))
                .as(alias);
    }

    /** Returns the view that this plan node stands for, if any. The node's child then projects the table's relation. */
    Optional<TypedView> at(LogicalPlan plan) {
        return plan instanceof SubqueryAlias named ? Optional.ofNullable(views.get(named.alias())) : Optional.empty();
    }

    Optional<Place> of(Attribute column) {
        return column.metadata().contains(SLOT)
                ? Optional.of(places.get((int) column.metadata().getLong(SLOT)))
                : Optional.empty();
    }

    List<Table> tables() {
        return views.values().stream().map(TypedView::table).distinct().toList();
    }
}
