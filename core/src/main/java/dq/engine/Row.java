package dq.engine;

import dq.value.Decimals;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One row of a query's result. Columns are numbered from 0. */
public final class Row {
    private final @Nullable String[] cells;

    public Row(@Nullable String[] cells) {
        this.cells = cells;
    }

    public @Nullable String text(int column) {
        return cells[column];
    }

    public List<@Nullable String> texts(int from, int to) {
        return Arrays.asList(Arrays.copyOfRange(cells, from, to));
    }

    /** Returns a whole number. A null, which a sum over no rows gives, is read as 0. */
    public long count(int column) {
        String text = text(column);
        return text == null ? 0 : Long.parseLong(text);
    }

    public boolean flag(int column) {
        return Boolean.parseBoolean(text(column));
    }

    /** Returns a number, or null if the value is null or not finite. */
    public @Nullable BigDecimal decimal(int column) {
        String text = text(column);
        return text == null ? null : Decimals.parse(text).orElse(null);
    }
}
