package dq.format.orc;

import dq.config.Section;
import dq.spi.FileFormat;
import java.util.List;

/** ORC files. */
public final class OrcFormat implements FileFormat {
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
        return (request, rows) -> file -> OrcFileReader.read(file.path(), rows);
    }
}
