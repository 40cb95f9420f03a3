package dq.measure.accuracy;

import dq.Words;
import dq.config.ColumnRef;
import dq.config.Key;
import dq.config.MetricNames;
import dq.config.Section;
import dq.engine.ChangeColumns;
import dq.engine.Projection;
import dq.engine.SourceTraits;
import dq.engine.Table;
import dq.measure.Comparison;
import dq.measure.MeasureContext;
import dq.measure.MeasureKeys;
import dq.value.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys of accuracy that concern sources which change: their versions, their deletes and their lag.
 *
 * @param settle how long a difference must last to count, or null if it counts at once
 * @param deletes whether a delete is a row that must arrive
 * @param deletesUndecided whether the sources list their deletes, but these cannot be compared by default
 */
record ChangeOptions(
        SourceTraits source,
        SourceTraits target,
        @Nullable Duration settle,
        boolean ordered,
        boolean deletes,
        boolean deletesUndecided) {
    static final List<Key> KEYS = List.of(
            Key.duration("settle", "How long a difference must last to count, for sources that are being written to."),
            Key.flag("ordered", "Whether the versions of a key must arrive in order."),
            Key.of("tombstones", Key.Choice.of(Tombstones.class), "Whether a delete is a row that must arrive."));

    enum Tombstones {
        COMPARE,
        IGNORE
    }

    static ChangeOptions read(MeasureKeys keys) {
        Section section = keys.section();
        SourceTraits source = keys.traitsOf("source");
        SourceTraits target = keys.traitsOf("target");
        Optional<Boolean> asked = section.get("tombstones")
                .flatMap(value -> value.choice(Tombstones.class))
                .map(Tombstones.COMPARE::equals);
        boolean betweenLogs = source.isChangeLog() && target.isChangeLog();
        // A delete has no values for a source's where, prepare or time to read.
        boolean readsValues = section.has("nulls")
                || Stream.of(source, target)
                        .anyMatch(side -> side.filtered() || side.prepared() || side.timedByColumn());
        ChangeOptions options = new ChangeOptions(
                source,
                target,
                section.get("settle")
                        .flatMap(value -> value.as(Durations::parse))
                        .orElse(null),
                section.flag("ordered"),
                asked.orElse(betweenLogs && !readsValues),
                asked.isEmpty() && betweenLogs && readsValues);
        boolean keyed = section.has("key") || section.has(MeasureKeys.PRIMARY_KEY.name());
        if (!keyed) {
            section.refuse("needs a key", "settle");
        }
        if (options.ordered && (!keyed || source.latestPerKey() || target.latestPerKey())) {
            section.refuse(
                    "needs a key and every version of it, so a change topic needs latest-per-key: false", "ordered");
        }
        if (options.deletes
                && (section.has("nulls")
                        || !Stream.of(source, target).allMatch(side -> side.topic() && !side.prepared()))) {
            section.refuse("can be compared only between two topics, with no prepare and no nulls key", "tombstones");
        }
        return options;
    }

    /** Says why some or all deletes are not compared, if the user has not decided that. */
    Optional<String> deletesLeftOut(Table measured, MeasureContext context) {
        if (deletesUndecided) {
            return Optional.of(
                    "deletes are not compared, since they have no values for a source's where, prepare or time;"
                            + " tombstones: compare or tombstones: ignore decides it");
        }
        Table whole = context.table(measured.source());
        return whole.find(ChangeColumns.DELETED)
                .filter(deleted -> deletes && measured.rows() < whole.rows())
                .map(deleted -> "(SELECT 1 FROM %s WHERE " + deleted.sql() + " IS NOT NULL)")
                .map(count -> context.engine.count(count.formatted(whole.relation()))
                        - context.engine.count(count.formatted(measured.relation())))
                .filter(left -> left > 0)
                .map(left -> "where leaves out " + Words.count(left, "delete")
                        + ", since a delete has only its key's values");
    }

    /** Returns whether a compared value may be one that a change event does not tell. */
    boolean mayBeUnknown() {
        return source.changeEvents() || target.changeEvents();
    }

    MetricNames addTo(MetricNames names) {
        MetricNames all = mayBeUnknown() ? names.also(Findings.UNKNOWN).alsoWarning("unknown > 0") : names;
        all = ordered ? all.also(Findings.REORDERED).alsoFailing("reordered > 0") : all;
        return settle == null ? all : all.also(Findings.IN_FLIGHT);
    }

    /** Adds what one side needs. The compared columns are named as that side names them. */
    void select(Projection projection, SourceTraits own, SourceTraits other, Stream<ColumnRef> compared) {
        if (deletes) {
            projection.add(Projection.Extra.DELETES);
        }
        if (ordered && own.topic()) {
            projection.add(Projection.Extra.TIMES);
        }
        if (settle != null) {
            projection.add(Projection.Extra.REREADS);
        }
        if (settle != null && own.latestPerKey()) {
            projection.add(ChangeColumns.KEY);
            projection.add(ChangeColumns.TABLE);
        }
        if (own.changeEvents() && !own.prepared()) {
            // Debezium leaves out a whole column, also where a rule compares only a field of it.
            compared.forEach(column -> projection.add(Comparison.firstStep(column.name())));
            // An event is as old as its copy, so between two change topics a column that is absent was lost.
            if (!other.changeEvents()) {
                projection.add(Projection.Extra.KNOWN_COLUMNS);
            }
        }
    }
}
