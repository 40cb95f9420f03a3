package dq.measure;

import dq.engine.BadRowsQuery;
import dq.engine.Column;
import dq.engine.Table;
import dq.result.BadRecord;
import dq.result.Position;
import dq.result.Positions;
import java.util.List;
import java.util.function.Consumer;

/** Lists the rows that meet a condition as bad records. */
public record BadRowSelector(Table table, Grouping by, MeasureContext context) {
    /** Emits the matching rows. The shown columns appear in each description, but are not marked as at fault. */
    public void list(
            String condition,
            String reason,
            List<Column> shown,
            BoundMeasure.Selector pick,
            Consumer<BadRecord> records) {
        String sql = "SELECT %s, %s%s FROM %s WHERE %s AND %s ORDER BY 1%s"
                .formatted(
                        Table.ID,
                        Table.RECORD,
                        SqlLists.more(shown.stream().map(Column::sql).toList()),
                        table.relation(),
                        condition,
                        pick.filter(by, context.dialect),
                        pick.limit());
        Positions positions = table.positions();
        new BadRowsQuery(sql, row -> {
                    Position position = positions.of(row.count(0));
                    List<BadRecord.Cell> cells = SummaryText.cells(shown, row, 2);
                    return BadRecord.of(
                            reason,
                            List.of(),
                            BadRecord.Located.of(position, row.text(1)),
                            cells,
                            position + "  " + SummaryText.values(cells));
                })
                .copy(context.engine, records);
    }
}
