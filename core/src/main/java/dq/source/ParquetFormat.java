package dq.source;

import dq.rule.Section;
import dq.spi.FileFormat;
import java.util.List;

/** Parquet. The engine reads these files itself, so this only hands them over. */
final class ParquetFormat implements FileFormat {
    @Override
    public String name() {
        return "parquet";
    }

    @Override
    public List<String> extensions() {
        return List.of("parquet", "pq");
    }

    @Override
    public boolean isBinary() {
        return true;
    }

    @Override
    public ReaderFactory configure(Section keys) {
        return (request, rows) -> file -> rows.parquet(file.path());
    }
}
