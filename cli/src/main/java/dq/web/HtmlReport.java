package dq.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dq.RunException;
import dq.Spelling;
import dq.UsageException;
import dq.Words;
import dq.io.Address;
import dq.io.FolderStore;
import dq.result.Status;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The HTML file that {@code --report} writes. */
public final class HtmlReport {
    /** The page of several jobs. */
    record ProjectView(String tally, List<RunView> runs) {
        boolean hasCharts() {
            return runs.stream().anyMatch(RunView::hasCharts);
        }
    }

    private final Address folder;
    private final String name;
    private final String title;

    /** Overwrites any earlier report at once, so that a run that dies cannot leave an old verdict behind. */
    public HtmlReport(Address file, String title) {
        if (!file.toString().matches("(?is).*\\.html?")) {
            throw new UsageException("--report writes a page, so its name must end in .html; not " + file);
        }
        name = file.toString().substring(file.toString().lastIndexOf('/') + 1);
        folder = file instanceof Address.File local
                ? new Address.File(requireNonNull(local.path().toAbsolutePath().getParent()))
                : new Address.Remote(file.toString().replaceFirst("[^/]*$", ""));
        this.title = title;
        try {
            write(notice("No result yet", "The run is under way, or it was stopped."));
        } catch (RunException unwritable) {
            // Let the run go on; the final write reports the failure. Deleting works even on a full disk.
            if (file instanceof Address.File local) {
                local.path().toFile().delete();
            }
        }
    }

    /** Writes the report. With several jobs, it starts with a list of them in which the worst come first. */
    public void write(List<JobReport> jobs) {
        List<RunView> views = IntStream.range(0, jobs.size())
                .mapToObj(i -> jobs.get(i).view(jobs.size() == 1 ? "" : "job" + (i + 1) + "-"))
                .flatMap(Optional::stream)
                .sorted(Comparator.comparing(HtmlReport::status).reversed())
                .toList();
        if (views.isEmpty()) {
            write(notice("No window closed", "Nothing was measured in this run."));
        } else if (jobs.size() == 1) {
            write(Templates.RUN.fill(
                    new Templates.Frame(
                            views.get(0).status() + " · " + views.get(0).job(), List.of()),
                    views.get(0)));
        } else {
            String tally = Words.count(views.size(), "job") + ": "
                    + RunView.tally(views.stream().map(view -> Optional.of(status(view))));
            write(Templates.PROJECT.fill(new Templates.Frame(tally, List.of()), new ProjectView(tally, views)));
        }
    }

    private static Status status(RunView view) {
        return Spelling.choice("status", view.status(), Status.class);
    }

    private String notice(String heading, String line) {
        return new MessagePage(heading, line).page(title, List.of());
    }

    private void write(String page) {
        try (FolderStore store = FolderStore.open(folder)) {
            store.write(name, out -> out.write(page.getBytes(UTF_8)));
        }
    }
}
