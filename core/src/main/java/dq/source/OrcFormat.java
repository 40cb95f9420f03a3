package dq.source;

import dq.rule.Section;
import dq.spi.FileFormat;
import dq.table.OrcFile;
import java.util.List;

/** ORC files. */
final class OrcFormat implements FileFormat {
    @Override
    public String name() {
        return "orc";
    }

    @Override
    public List<String> extensions() {
        return List.of("orc");
    }

    @Override
    public boolean isBinary() {
        return true;
    }

    @Override
    public ReaderFactory configure(Section keys) {
        return (request, rows) -> file -> OrcFile.read(file.path(), rows);
    }
}
