package dq.format.xlsx;

import dq.Spelling;
import dq.UsageException;
import dq.Words;
import dq.config.ConfigValue;
import dq.config.Key;
import dq.config.Section;
import dq.format.csv.CellGrid;
import dq.spi.FileFormat;
import dq.spi.RowWriter;
import dq.spi.ScanRequest;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.apache.commons.io.IOUtils;
import org.dhatim.fastexcel.reader.ExcelReaderException;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** An Excel workbook, of which one sheet is read row by row. */
public final class XlsxFormat implements FileFormat {
    private static final long MAX_UNPACKED = 4L << 30;

    /** The sheets share their texts, which are held in memory. */
    private static final long MAX_SHARED_TEXTS = 256L << 20;

    @Override
    public String name() {
        return "xlsx";
    }

    @Override
    public List<String> extensions() {
        return List.of("xlsx", "xlsm");
    }

    @Override
    public List<Key> keys() {
        return Key.join(CellGrid.KEYS, Key.text("sheet", "The name of the sheet to read. Default: the only one."));
    }

    @Override
    public boolean isBinary() {
        return true;
    }

    @Override
    public ReaderFactory configure(Section keys) {
        return new Factory(keys.get("sheet").flatMap(ConfigValue::text).orElse(null), new CellGrid(keys));
    }

    private record Factory(@Nullable String sheet, CellGrid grid) implements ReaderFactory {
        @Override
        public Reader open(ScanRequest request, RowWriter rows) {
            return file -> {
                Path path = file.path();
                requireWorkbook(path);
                try (ReadableWorkbook workbook = new ReadableWorkbook(path.toFile(), new ReadingOptions(true, true));
                        Stream<Row> sheetRows = choose(workbook, file.name()).openStream()) {
                    SheetCells cells = new SheetCells(sheetRows.iterator(), workbook.isDate1904());
                    grid.read(cells, request, rows);
                    if (cells.isUncalculated()) {
                        rows.warn(
                                "no formula has a stored value, so all count as null; open the workbook in Excel and save it");
                    }
                } catch (ExcelReaderException | IllegalStateException | NoSuchElementException e) {
                    throw new IOException(
                            Words.reason(e).endsWith("cell type : d")
                                    ? "its dates are stored as in Strict Open XML; save it as an ordinary .xlsx workbook"
                                    : "it is damaged (" + Words.reason(e) + ")",
                            e);
                }
            };
        }

        /** Returns the named sheet, or else the only visible one that has a value. */
        private Sheet choose(ReadableWorkbook workbook, String file) throws IOException {
            List<Sheet> all = workbook.getSheets().toList();
            if (sheet != null) {
                return all.stream()
                        .filter(each -> each.getName().strip().equalsIgnoreCase(sheet.strip()))
                        .findFirst()
                        .orElseThrow(() -> new UsageException(
                                file + " has no sheet " + Words.quoted(sheet) + Spelling.hint(sheet, names(all))));
            }
            List<Sheet> filled = new ArrayList<>();
            for (Sheet each : all.stream()
                    .filter(one -> one.getVisibility() == SheetVisibility.VISIBLE)
                    .toList()) {
                try (Stream<Row> rows = each.openStream()) {
                    if (rows.anyMatch(row -> row.getFirstNonEmptyCell().isPresent())) {
                        filled.add(each);
                    }
                }
            }
            if (filled.size() > 1) {
                throw new UsageException(file + " has several sheets: " + Spelling.list(names(filled))
                        + ". Say which to read with the source's key sheet, or with --set sheet=NAME");
            }
            return filled.isEmpty() ? workbook.getFirstSheet() : filled.get(0);
        }
    }

    private static List<String> names(List<Sheet> sheets) {
        return sheets.stream().map(Sheet::getName).toList();
    }

    /** Checks the kind and the size of the file. It unpacks every part, because the sizes that a zip states may be false. */
    private static void requireWorkbook(Path path) throws IOException {
        long left = MAX_UNPACKED;
        try (ZipFile zip = new ZipFile(path.toFile())) {
            if (zip.stream().noneMatch(part -> part.getName().matches("(?i).*workbook\\d*\\.xml"))) {
                throw new IOException("it is a zip archive, but no .xlsx workbook; save it as one");
            }
            for (ZipEntry part : Collections.list(zip.entries())) {
                long most = part.getName().matches("(?i).*sharedStrings.*") ? Math.min(left, MAX_SHARED_TEXTS) : left;
                try (InputStream in = zip.getInputStream(part)) {
                    left -= IOUtils.skip(in, most);
                    if (in.read() >= 0) {
                        throw new IOException(
                                "it unpacks to over 4 GB, or its texts to over 256 MB; save the sheet as CSV");
                    }
                }
            }
        } catch (ZipException e) {
            throw new IOException("it is cut off, has a password, or is in another format such as .xls or CSV", e);
        }
    }
}
