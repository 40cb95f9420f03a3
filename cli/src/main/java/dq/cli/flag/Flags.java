package dq.cli.flag;

import dq.Spelling;
import dq.UsageException;
import dq.Words;
import dq.cli.TransformCommand;
import dq.cli.report.OutputFormat;
import dq.format.FileFormats;
import dq.io.Address;
import dq.pipeline.Framing;
import dq.pipeline.generate.GeneratorType;
import dq.spi.FileFormat;
import dq.value.Decimals;
import dq.value.Durations;
import dq.value.TimeFormat;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** Parses flag values. The message for an invalid value says what a valid one looks like. */
public final class Flags {
    /** A number from 0 to 1. */
    public record Share(double value) {}

    /** The formats of a command that lists things. */
    public enum Listing {
        TEXT,
        JSON
    }

    /** An amount of memory. */
    public record Size(long bytes) {}

    private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,6}(?:\\.\\d+)?) ?([MGT])(?:i?B)?");
    private static final long LEAST_MEMORY = 64L << 20;

    private Flags() {}

    public static void register(CommandLine command, Path folder) {
        register(command, Address.class, text -> Address.parse(text, folder));
        register(command, Path.class, folder::resolve);
        register(command, Duration.class, Durations::parse);
        register(command, Instant.class, Flags::instant);
        register(command, Share.class, Flags::share);
        register(command, Size.class, Flags::size);
        register(command, Long.class, text -> {
            if (!text.matches("-?\\d{1,18}")) {
                throw new IllegalArgumentException(Words.quoted(text) + " is no whole number");
            }
            return Long.valueOf(text);
        });
        register(command, FileFormat.class, FileFormats::named);
        registerChoice(command, Framing.class);
        registerChoice(command, Listing.class);
        registerChoice(command, OutputFormat.class);
        registerChoice(command, OutputFlags.FailOn.class);
        registerChoice(command, RuleFlags.EngineName.class);
        registerChoice(command, FlinkFlags.Engine.class);
        registerChoice(command, GeneratorType.class);
        registerChoice(command, TransformCommand.Kind.class);
    }

    private static <T> void register(CommandLine command, Class<T> type, Function<String, T> parser) {
        command.registerConverter(type, text -> {
            try {
                return parser.apply(text);
            } catch (IllegalArgumentException e) {
                throw new CommandLine.TypeConversionException(e.getMessage());
            }
        });
    }

    private static <E extends Enum<E>> void registerChoice(CommandLine command, Class<E> type) {
        register(command, type, text -> Spelling.choice("value", text, type));
    }

    private static Instant instant(String text) {
        Instant instant = TimeFormat.of(TimeFormat.Shape.EITHER).read(text);
        if (instant == null) {
            throw new IllegalArgumentException(
                    Words.quoted(text) + " is no time; write 2026-01-31T08:00:00Z or 2026-01-31");
        }
        return instant;
    }

    private static Share share(String text) {
        return Decimals.parse(text.replaceFirst("%$", ""))
                .map(number -> number.movePointLeft(text.endsWith("%") ? 2 : 0).doubleValue())
                .filter(value -> value >= 0 && value <= 1)
                .map(Share::new)
                .orElseThrow(() -> new IllegalArgumentException(
                        Words.quoted(text) + " is no share; write a number from 0 to 1, or 20%"));
    }

    private static Size size(String text) {
        Matcher size = SIZE.matcher(text);
        long bytes = size.matches()
                ? (long) Math.scalb(
                        Double.parseDouble(size.group(1)), 20 + 10 * "mgt".indexOf(Spelling.fold(size.group(2))))
                : 0;
        if (bytes < LEAST_MEMORY) {
            throw new IllegalArgumentException(Words.quoted(text) + " is no size from 64MB up; write 512MB or 2GB");
        }
        return new Size(bytes);
    }

    /** Returns the address of a flag that takes a path on any file system. */
    public static @Nullable Address path(String flag, @Nullable Address address) {
        if (address != null && !address.isPath()) {
            throw new UsageException(flag + " takes a path, on local disk, hdfs:// or s3://, and not " + address);
        }
        return address;
    }
}
