package dq.format.parquet;

import dq.config.Section;
import dq.spi.FileFormat;
import java.util.List;

/** Parquet. The engine reads these files itself, so this only hands them over. */
public final class ParquetFormat implements FileFormat {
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
        return (request, rows) -> file -> {
            FileFormat.StoredObject object =
                    file.object().filter(SparseCopy::pays).orElse(null);
            if (object == null) {
                rows.parquet(file.path(), names -> {});
            } else {
                SparseCopy copy = new SparseCopy(object, rows.scratch().newPath("parquet"));
                rows.parquet(copy.path(), copy::fetch);
            }
        };
    }
}
