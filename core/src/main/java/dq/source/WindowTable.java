package dq.source;

import dq.engine.Selection;
import dq.engine.Table;
import dq.result.Window;
import dq.rule.ColumnRef;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** A window of a topic: the union of its pieces, with the fields that any of them has. */
public final class WindowTable extends LoadedTable {
    /**
     * What a window can see of one topic.
     *
     * @param before the pieces from before its start that are still kept
     * @param after those from its end on
     * @param counterparts the times that a source record's counterpart may carry
     */
    public record View(
            Source source,
            Selection selection,
            Load.Outputs outputs,
            Window window,
            List<Piece> before,
            List<Piece> own,
            List<Piece> after,
            Window counterparts) {
        /** The window's own rows. None is copied. */
        public Table table() {
            return WindowTable.of(this, List.of(), window);
        }
    }

    private final View view;
    private final long marginRows;

    private WindowTable(View view, Load load, String union, long rows, long marginRows) {
        super(load, union, rows + marginRows);
        this.view = view;
        this.marginRows = marginRows;
    }

    private static Table of(View view, List<Piece> margin, Window reach) {
        Load load = new Load(
                view.source(), view.selection(), view.outputs(), view.outputs().scratch());
        if (view.source().format() == Format.TEXT) {
            load.fields.declare(List.of("value"));
        }
        PieceUnion union = new PieceUnion(load);
        view.own().forEach(piece -> union.add(piece, "false", "true"));
        String inReach = "%1$s >= %2$s AND %1$s < %3$s".formatted(TIME, reach.start(), reach.endExclusive());
        margin.forEach(piece -> union.add(piece, "true", inReach));
        String relation = union.relation();
        long marginRows = margin.isEmpty()
                ? 0
                : load.engine.count(PieceUnion.of(margin.stream()
                        .map(piece -> "SELECT 1 FROM " + piece.stored + " WHERE " + inReach)
                        .toList()));
        return new WindowTable(
                view,
                load,
                relation,
                view.own().stream().mapToLong(piece -> piece.counts().rows()).sum(),
                marginRows);
    }

    @Override
    public boolean isWindow() {
        return true;
    }

    @Override
    public long marginRows() {
        return marginRows;
    }

    @Override
    public Table withCounterparts() {
        boolean early = view.counterparts().start() < view.window().start();
        return of(
                view,
                Stream.concat(early ? view.before().stream() : Stream.of(), view.after().stream())
                        .toList(),
                view.counterparts());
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

    /** A field may be rare, and a stream must not stop at a window that lacks it. */
    @Override
    void missing(ColumnRef column) {
        view.outputs().warnings().accept(column.location().says("taken as null in this window: " + lacks(column)));
    }
}
