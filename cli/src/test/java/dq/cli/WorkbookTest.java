package dq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.LocalDateTime;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkbookTest extends InShell {
    private String write(String name, Consumer<Workbook> content) throws IOException {
        try (OutputStream out = Files.newOutputStream(shell.folder.resolve(name));
                Workbook workbook = new Workbook(out, "test", "1.0")) {
            content.accept(workbook);
        }
        return name;
    }

    /** Rewrites the XML of a workbook's parts, for what the writing library cannot make. */
    private void edit(String name, String part, String from, String to) throws IOException {
        try (java.nio.file.FileSystem zip = java.nio.file.FileSystems.newFileSystem(shell.folder.resolve(name))) {
            String xml = Files.readString(zip.getPath(part));
            assertThat(xml).containsPattern(from);
            Files.writeString(zip.getPath(part), xml.replaceFirst(from, to));
        }
    }

    private List<String> values(String name) {
        Shell.Ran ran = shell.dq("measure " + name + " --check '{type: validity, require: false}' --bad-records bad");
        assertThat(ran.exit()).as(ran.err()).isEqualTo(1);
        try {
            return shell.read("bad/validity.jsonl")
                    .lines()
                    .map(line -> Shell.pick(line, "record.v"))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            46053              | dd/mm/yyyy              | 2026-01-31              | 2030-02-01
            46053.5            | mmm-yy                  | 2026-01-31T12:00:00     | 2030-02-01T12:00:00
            46053              | yyyy-mm-dd h:mm AM/PM   | 2026-01-31T00:00:00     | 2030-02-01T00:00:00
            46053.333333333336 | [$-407]d. mmmm h:mm;@   | 2026-01-31T08:00:00     | 2030-02-01T08:00:00
            59                 | d/m/y                   | 1900-02-28              | 1904-02-29
            0.75               | h:mm                    | 18:00:00                | 18:00:00
            1.5                | [h]:mm                  | 36:00:00                | 36:00:00
            0.1                | [Red]0.00 "days"        | 0.1                     | 0.1
            1e15               | 0.00E+00                | 1000000000000000        | 1000000000000000
            """)
    void aNumberIsWhatItsFormatSaysInBothDateSystems(double stored, String format, String from1900, String from1904)
            throws IOException {
        write("a.xlsx", workbook -> {
            Worksheet sheet = workbook.newWorksheet("data");
            sheet.value(0, 0, "v");
            sheet.value(1, 0, stored);
            sheet.style(1, 0).format(format).set();
        });
        assertThat(values("a.xlsx")).containsExactly(from1900);
        edit("a.xlsx", "xl/workbook.xml", "date1904=\"false\"", "date1904=\"1\"");
        assertThat(values("a.xlsx")).containsExactly(from1904);
    }

    @Test
    void aFormulaIsItsStoredValueAndAnErrorIsItsText() throws IOException {
        write("a.xlsx", workbook -> {
            Worksheet sheet = workbook.newWorksheet("data");
            sheet.value(0, 0, "v");
            sheet.formula(1, 0, "1+1");
            sheet.value(1, 1, "kept");
            sheet.value(0, 1, "w");
        });
        assertThat(shell.dq("profile a.xlsx").err()).contains("no formula has a stored value");
        edit("a.xlsx", "xl/worksheets/sheet1.xml", "<row r=\"2\".*</row>", """
                <row r="2"><c r="A2"><f>1+1</f><v>2</v></c></row><row r="3"><c r="A3" t="e"><f>1/0</f><v>#DIV/0!</v></c></row>
                <row r="4"><c r="A4" t="str"><f>"a"</f><v>a_x000D_</v></c></row><row r="7"><c r="A7" t="b"><v>1</v></c></row>
                <row r="8"><c r="A8" t="inlineStr"><is><t>"b",</t></is></c></row><row r="9"><c r="A9" t="e"><v>#N/A</v></c></row>""");
        assertThat(values("a.xlsx")).containsExactly("2", "#DIV/0!", "a\r", "true", "\"b\",", "#N/A");
    }

    @Test
    void titlesAndMarginsArePassedOverAndSeveralSheetsAskWhich() throws IOException {
        write("a.xlsx", workbook -> {
            Worksheet sheet = workbook.newWorksheet("Orders");
            sheet.value(1, 1, "Orders of January");
            sheet.value(3, 1, "id");
            sheet.value(3, 2, "note");
            sheet.value(4, 1, 1);
            sheet.value(4, 2, "two\nlines");
            sheet.value(5, 1, 2);
            sheet.style(9, 9).bold().set();
            workbook.newWorksheet("Empty");
            workbook.newWorksheet("Notes").value(0, 0, "x");
        });
        Shell.Ran asked = shell.dq("profile a.xlsx");
        assertThat(asked.err()).contains("has several sheets: Orders, Notes.");
        assertThat(asked.exit()).isEqualTo(2);
        Shell.Ran diff = shell.file("a.csv", "id,note\n1,\"two\nlines\"\n2,\n")
                .dq("diff a.xlsx a.csv --set sheet=orders --format json");
        assertThat(diff.each("status m.matched")).as(diff.err()).containsExactly("pass 2");
        assertThat(diff.err()).contains("for a title");
        assertThat(shell.dq("profile a.xlsx --set sheet=Ordres").err()).contains("did you mean \"Orders\"");
        assertThat(shell.file("b.xlsx", "id\n1\n").dq("profile b.xlsx").err()).contains("in another format");
    }

    @Test
    void aWorkbookThatUnpacksToTooMuchIsRefused() throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(shell.folder.resolve("a.xlsx")))) {
            zip.setLevel(1);
            zip.putNextEntry(new ZipEntry("xl/workbook.xml"));
            zip.putNextEntry(new ZipEntry("xl/sharedStrings.xml"));
            for (int megabyte = 0; megabyte < 257; megabyte++) {
                zip.write(new byte[1 << 20]);
            }
        }
        assertThat(shell.dq("profile a.xlsx").err()).contains("its texts to over 256 MB");
    }

    /** Excel has doubles, booleans and times from 1900 on. People keep all else in it as text. */
    @Test
    void itKeepsTheContractAndEveryType() throws Exception {
        TypeMatrix.Place xlsx = new TypeMatrix.Place(
                "xlsx",
                false,
                column -> column.shape() == TypeMatrix.Shape.ALONE,
                (table, columns, second) -> write(table + ".xlsx", workbook -> {
                    Worksheet sheet = workbook.newWorksheet("data");
                    sheet.value(0, 0, "id");
                    for (int row = 1; row <= 2; row++) {
                        sheet.value(row, 0, row);
                        for (int i = 0; i < columns.size(); i++) {
                            String text = columns.get(i).texts(second).get(row - 1);
                            Object typed = columns.get(i).typed(text);
                            sheet.value(0, i + 1, columns.get(i).name());
                            if (typed instanceof Double number) {
                                sheet.value(row, i + 1, number);
                            } else if (typed instanceof Boolean flag) {
                                sheet.value(row, i + 1, flag);
                            } else if (typed instanceof LocalDateTime time) {
                                sheet.value(row, i + 1, time);
                                sheet.style(row, i + 1)
                                        .format("yyyy-mm-dd hh:mm:ss.000")
                                        .set();
                            } else {
                                sheet.value(row, i + 1, text);
                            }
                        }
                    }
                }));
        TypeMatrix.assertEveryPairAgrees(
                shell,
                Stream.concat(new FilePlaces(shell.folder).all().stream(), Stream.of(xlsx))
                        .toList());
        ConnectorContract.assertHolds(shell, xlsx);
    }
}
