package dq.measure.accuracy;

import dq.Words;
import dq.engine.BadRowsQuery;
import dq.engine.ChangeColumns;
import dq.engine.Column;
import dq.engine.Row;
import dq.measure.SummaryText;
import dq.result.BadRecord;
import dq.result.Positions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns a row of {@link BoundAccuracy}'s list of findings into a bad record. The row has the two ids, the two records
 * and the naming columns. For each changeable column it then has a flag and two values, and it ends with a deleted key.
 */
record FindingReader(
        Positions source,
        Positions target,
        String targetName,
        boolean keyed,
        List<Column> naming,
        List<String> changeable)
        implements BadRowsQuery.Reader {
    @Override
    public BadRecord read(Row row) {
        String deleted = row.text(4 + naming.size() + 3 * changeable.size());
        List<BadRecord.Cell> named = SummaryText.cells(naming, row, 4);
        List<BadRecord.Cell> key = keyed ? named : List.of();
        List<BadRecord.Cell> values = new ArrayList<>(
                deleted != null
                        ? List.of(new BadRecord.Cell(ChangeColumns.KEY, deleted, null))
                        : keyed ? List.of() : named);
        boolean isExtra = row.text(0) == null;
        BadRecord.Located subject = isExtra ? located(target, row, 1) : located(source, row, 0);
        if (isExtra || row.text(1) == null) {
            return new BadRecord(
                    isExtra ? "extra" : "missing",
                    List.of(),
                    subject,
                    null,
                    key,
                    values,
                    () -> identity(named, deleted) + (isExtra ? "  extra in " : "  missing from ") + targetName + " ("
                            + subject.position() + ")");
        }
        List<String> columns = new ArrayList<>();
        List<BadRecord.Cell> changes = new ArrayList<>();
        for (int i = 0; i < changeable.size(); i++) {
            int at = 4 + naming.size() + 3 * i;
            if (row.flag(at)) {
                columns.add(changeable.get(i));
                changes.add(new BadRecord.Cell(changeable.get(i), row.text(at + 1), row.text(at + 2)));
            }
        }
        values.addAll(changes);
        BadRecord.Located partner = located(target, row, 1);
        Supplier<String> describer = () -> identity(named, deleted) + "  "
                + (changes.isEmpty()
                        ? "arrived after a later version (" + subject.position() + " is " + partner.position() + ")"
                        : SummaryText.few(
                                changes.stream().map(BadRecord.Cell::asChange).toList(), " · "));
        return new BadRecord(
                changes.isEmpty() ? Findings.REORDERED : "changed", columns, subject, partner, key, values, describer);
    }

    private static String identity(List<BadRecord.Cell> named, @Nullable String deleted) {
        if (deleted != null) {
            return deleted.isEmpty() ? "a delete" : "the delete of " + Words.bare(deleted);
        }
        return named.isEmpty() ? "a row" : SummaryText.values(named);
    }

    private static BadRecord.Located located(Positions positions, Row row, int side) {
        return BadRecord.Located.of(positions.of(row.count(side)), row.text(2 + side));
    }
}
