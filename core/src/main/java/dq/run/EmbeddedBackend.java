package dq.run;

import dq.connector.SourceConfig;
import dq.engine.duckdb.DuckDb;
import dq.load.LoadedSource;
import dq.load.SourceLoader;
import dq.spi.ScanRequest;
import dq.spi.Split;
import dq.sql.DuckDbTranslator;
import dq.sql.InferredTypes;
import dq.sql.Translator;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs a job in this process, on DuckDB. */
record EmbeddedBackend(DuckDb engine) implements Backend {
    @Override
    public Translator translator(Instant now, InferredTypes types, Consumer<String> warnings) {
        return new DuckDbTranslator(engine, now, types, warnings);
    }

    @Override
    public @Nullable LongUnaryOperator splitBytes() {
        return null;
    }

    @Override
    public LoadedSource load(
            SourceConfig source, ScanRequest request, List<Split> splits, SourceLoader.Outputs outputs) {
        return SourceLoader.load(request, splits, engine, outputs);
    }

    @Override
    public void close() {
        engine.close();
    }
}
