package io.github.mcpgraft.internal.cli.scan;

import io.github.mcpgraft.internal.bridge.NativeSecrets;
import io.github.mcpgraft.internal.cli.common.Progress;
import io.github.mcpgraft.internal.cli.common.SourceTree;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Finds what an application could expose. */
@Command(
    name = "scan",
    sortOptions = false,
    description = "Reads an application without running it, and drafts its entry class.")
public final class ScanCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(
      arity = "1..*",
      paramLabel = "INPUT",
      description = "A jar, WAR, Boot jar or folder of classes.")
  private List<Path> paths;

  @Option(
      names = {"-s", "--sources"},
      paramLabel = "FOLDER",
      description = "Java sources, whose Javadoc describes the tools.")
  private List<Path> sources = new ArrayList<>();

  @Option(
      names = {"-o", "--out"},
      paramLabel = "FOLDER",
      description = "A source folder to write the draft in, in place of standard output.")
  private Path out;

  @Option(
      names = "--tools",
      defaultValue = "10",
      paramLabel = "COUNT",
      description = "How many of the best reads to turn on; ${DEFAULT-VALUE} unless set.")
  private int tools;

  @Option(
      names = "--include",
      paramLabel = "PACKAGE",
      description = "The application's own packages, if they are misjudged.")
  private List<String> packages = new ArrayList<>();

  @Option(
      names = "--encoding",
      defaultValue = "UTF-8",
      paramLabel = "NAME",
      description = "Of the sources and the draft; ${DEFAULT-VALUE} unless set.")
  private Charset encoding;

  @Override
  public Integer call() throws IOException {
    if (tools < 0) {
      throw new ParameterException(spec.commandLine(), "--tools must not be negative.");
    }
    requireEngine();
    Comments comments = new Comments(SourceTree.filesUnder(sources), encoding);
    try (Inputs inputs = new Inputs()) {
      for (Path path : paths) {
        inputs.add(path);
      }
      scan(new Application(inputs, packages), comments);
    }
    return 0;
  }

  private static void requireEngine() throws IOException {
    try {
      NativeSecrets.isSecret("password", false, NativeSecrets.Held.TEXT);
    } catch (IllegalStateException | LinkageError failure) {
      throw new IOException(
          "The engine judges which names are secret, but " + failure.getMessage(), failure);
    }
  }

  private void scan(Application application, Comments comments) throws IOException {
    if (application.size() == 0) {
      throw new IOException(
          "Found no classes of the application's own. Build it first; if they are all in its"
              + " libraries, name their package with --include.");
    }
    Services services = new Services(application);
    List<Candidate> candidates = services.candidates();
    if (candidates.isEmpty()) {
      throw new IOException(
          "None of the "
              + application.size()
              + " classes is a service: a public class"
              + " with @Service or @Stateless, or named like OrderService, OrderManager or OrderFacade.");
    }
    Host host = new Host(application);
    Shapes shapes = new Shapes(application);
    Review review = new Review(application, host, shapes, services.hasHandlers());
    Progress progress = new Progress("Judging methods", candidates.size());
    candidates.removeIf(
        candidate -> {
          progress.step();
          candidate.score += comments.ofMethod(candidate) == null ? 0 : 1;
          return !Application.reading(
              candidate.service.getName() + "." + candidate.name(), () -> review.judge(candidate));
        });
    // Among equals, a service that more of the application calls comes first.
    Map<Class<?>, Integer> callers =
        candidates.stream()
            .collect(Collectors.toMap(c -> c.service, c -> c.handlers.size(), Integer::sum));
    candidates.sort(
        Comparator.<Candidate>comparingInt(c -> -c.score)
            .thenComparingInt(c -> -callers.get(c.service)));

    List<Candidate> ready = only(candidates, c -> c.reads() && c.obstacles.isEmpty());
    int on = Math.min(tools, ready.size());
    String packageName = JavaText.isName(host.basePackage) ? host.basePackage : "";
    Draft draft = new Draft(host, packageName, shapes, comments);
    draft.section(
        "The best reads. Judged by names and calls, so check that they only read.",
        ready.subList(0, on),
        true);
    draft.section("More reads, best first.", ready.subList(on, ready.size()), false);
    draft.section(
        "Reads that need a decision first.",
        only(candidates, c -> c.reads() && !c.obstacles.isEmpty()),
        false);
    draft.section(
        "Writes. Each also needs mcp.allowWrites(\"assistant\").",
        only(candidates, c -> !c.reads()),
        false);
    write(draft.source().getBytes(encoding), packageName);
    summarise(application, candidates, on, host);
  }

  private static List<Candidate> only(List<Candidate> candidates, Predicate<Candidate> test) {
    return candidates.stream().filter(test).collect(Collectors.toList());
  }

  private void write(byte[] source, String packageName) throws IOException {
    if (out == null) {
      System.out.write(source);
      System.out.flush();
      return;
    }
    Path file =
        Files.createDirectories(out.resolve(packageName.replace('.', '/')))
            .resolve(Draft.CLASS_NAME + ".java");
    if (Files.exists(file)) {
      throw new IOException(
          file + " exists, and may hold your edits. Delete it, or leave out --out.");
    }
    Files.write(file, source);
    System.err.println("Wrote " + file);
  }

  private static void summarise(Application application, List<Candidate> all, int on, Host host) {
    System.err.printf(
        "%d classes, %d service methods: %d reads, of which %d are turned on, and %d writes.%n",
        application.size(),
        all.size(),
        only(all, Candidate::reads).size(),
        on,
        only(all, c -> !c.reads()).size());
    System.err.printf(
        "Flagged: %d reach SECRETS, %d are UNPAGED, %d are guarded by a check that a tool SKIPS.%n",
        flagged(all, "SECRETS"), flagged(all, "UNPAGED"), flagged(all, "SKIPS"));
    List<String> steps = new ArrayList<>();
    if (on == 0) {
      steps.add("turn on a tool");
    }
    if (host.springSecurity || host.shiro) {
      steps.add("choose an IDENTITY in the draft");
    }
    if (host.needsWebXml()) {
      steps.add("add the draft's two lines to web.xml");
    }
    if (host.mount == Host.Mount.OWN_PORT) {
      steps.add("call " + Draft.CLASS_NAME + ".start(...)");
    }
    steps.add("start the application with MCP_KEY set, and run doctor on its /mcp");
    System.err.println("Next: " + String.join("; ", steps) + ".");
  }

  private static int flagged(List<Candidate> all, String flag) {
    return only(all, c -> c.warnings.stream().anyMatch(warning -> warning.startsWith(flag))).size();
  }
}
