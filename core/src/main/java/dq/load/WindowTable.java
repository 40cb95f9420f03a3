package dq.load;

import dq.config.ColumnRef;
import dq.engine.Engine;
import dq.engine.Table;
import dq.load.schema.DistinctIntegers;
import dq.result.Window;
import dq.spi.ScanRequest;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One window of a topic as a table: the union of its panes, with the fields that any of them has. A pane is a time
 * slice that no window boundary cuts. A measure can add margin rows, which come from before or after the window.
 */
public final class WindowTable extends LoadedTable {
    /**
     * The panes of one topic that are available to a window. Each pane is loaded once, however many windows use it.
     *
     * @param before the panes before the window's start that are still kept
     * @param after the panes from the window's end on
     * @param late the records that came too late for their own windows, and are still kept
     * @param counterparts the time range in which a target record may match a source record of this window
     */
    public record View(
            ScanRequest request,
            Engine engine,
            Window window,
            List<LoadedSource> before,
            List<LoadedSource> own,
            Map<Pane, LoadedSource> after,
            List<LoadedSource> late,
            Window counterparts) {
        /** Returns a table of the window's own rows, without copying them. */
        public Table table() {
            return WindowTable.of(this, List.of(), window);
        }
    }

    private static final Window ALWAYS = new Window(Long.MIN_VALUE + 1, Long.MAX_VALUE);

    private final View view;
    private final SourceLoader loader;
    private final PaneUnion union;
    private final LongSupplier counter;

    /** It takes a query to count the margin's rows, and few measures ask. */
    private @Nullable Long marginRows;

    private WindowTable(View view, SourceLoader loader, PaneUnion union, boolean withMargin, LongSupplier counter) {
        super(
                view.request(),
                loader,
                view.engine().dialect(),
                union.relation(withMargin),
                rowsIn(view.own()),
                loader.hasValues());
        this.loader = loader;
        this.union = union;
        this.view = view;
        this.counter = counter;
    }

    private static Table of(View view, List<LoadedSource> margin, Window reach) {
        SourceLoader loader = SourceLoader.merging(view.request());
        PaneUnion union = new PaneUnion(loader, view.engine().dialect());
        view.own().forEach(union::add);
        String inReach = "%1$s >= %2$s AND %1$s < %3$s".formatted(TIME, reach.start(), reach.endExclusive());
        margin.forEach(pane -> union.addToMargin(pane, inReach));
        LongSupplier marginRows = () -> margin.isEmpty() || reach.equals(ALWAYS)
                ? rowsIn(margin)
                : view.engine()
                        .count(PaneUnion.of(margin.stream()
                                .map(pane -> "SELECT 1 FROM " + pane.stored() + " WHERE " + inReach)
                                .toList()));
        return new WindowTable(view, loader, union, true, marginRows);
    }

    private static long rowsIn(List<LoadedSource> panes) {
        return panes.stream().mapToLong(pane -> pane.summary().read()).sum();
    }

    @Override
    public boolean isWindow() {
        return true;
    }

    @Override
    public long rows() {
        return super.rows() + marginRows();
    }

    @Override
    public long marginRows() {
        if (marginRows == null) {
            marginRows = counter.getAsLong();
        }
        return marginRows;
    }

    @Override
    public Optional<Table> withoutMarginIfItLacks(String expression, Table other, String otherExpression) {
        return (other instanceof WindowTable window
                        ? window.loader.schema().integers(otherExpression)
                        : Optional.<DistinctIntegers>empty())
                .filter(values -> union.marginLacks(expression, values))
                .map(values -> new WindowTable(view, loader, union, false, () -> 0));
    }

    @Override
    public List<Pane> laterPanes() {
        return List.copyOf(view.after().keySet());
    }

    @Override
    public Table withLaterPanes(Predicate<Pane> kept) {
        Map<Pane, LoadedSource> after = new LinkedHashMap<>(view.after());
        after.keySet().removeIf(kept.negate());
        return new View(
                        view.request(),
                        view.engine(),
                        view.window(),
                        view.before(),
                        view.own(),
                        after,
                        view.late(),
                        view.counterparts())
                .table();
    }

    @Override
    public Table withCounterparts() {
        boolean early = view.counterparts().start() < view.window().start();
        return of(
                view,
                Stream.concat(early ? view.before().stream() : Stream.of(), view.after().values().stream())
                        .toList(),
                view.counterparts());
    }

    @Override
    public Table withUnmeasured() {
        return of(
                view,
                Stream.concat(view.late().stream(), view.after().values().stream())
                        .toList(),
                ALWAYS);
    }

    @Override
    public boolean mayHaveLateRows() {
        return !view.late().isEmpty();
    }

    @Override
    public Table withEarlier(Duration lookback) {
        return of(
                view,
                view.before(),
                new Window(
                        view.window().start() - lookback.toMillis(),
                        view.window().start()));
    }

    /** Warns instead of failing, because a field may be rare and a stream must not stop at a window that lacks it. */
    @Override
    void missing(ColumnRef column) {
        view.request()
                .warnings()
                .accept(column.location().says("taken as null in this window: " + missingColumnMessage(column)));
    }
}
