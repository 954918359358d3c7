package io.github.mcpgraft.internal.cli.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import io.github.mcpgraft.internal.bridge.NativeSecrets;
import io.github.mcpgraft.internal.cli.common.Progress;
import io.github.mcpgraft.internal.cli.common.SourceTree;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.objectweb.asm.tree.MethodNode;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Finds what an application could expose. */
@Command(
    name = "scan",
    sortOptions = false,
    description = "Reads an application without running it, and drafts its tool file.")
public final class ScanCommand implements Callable<Integer> {
  /** What MyBatis Generator gives every table, used or not. */
  private static final Pattern GENERATED = Pattern.compile("\\w+By(Example|PrimaryKey)\\w*");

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
      paramLabel = "FILE",
      description = "Such as mcp.yaml, in place of standard output.")
  private Path out;

  @Option(
      names = "--include",
      paramLabel = "PACKAGE",
      description = "The application's own packages, if they are misjudged.")
  private List<String> packages = new ArrayList<>();

  @Option(
      names = "--encoding",
      defaultValue = "UTF-8",
      paramLabel = "NAME",
      description = "Of the sources; ${DEFAULT-VALUE} unless set.")
  private Charset encoding;

  @Override
  public Integer call() throws IOException {
    out = out != null && Files.isDirectory(out) ? out.resolve("mcp.yaml") : out;
    if (out != null && Files.exists(out)) {
      throw new IOException(
          out + " exists, and may hold your edits. Delete it, or name another file.");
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
    Host host = new Host(application);
    Services services = new Services(application);
    List<Candidate> candidates = new Endpoints(application, host).candidates();
    candidates.addAll(notReachedOtherwise(application, candidates, services.candidates()));
    if (candidates.isEmpty()) {
      throw new IOException(
          "None of the "
              + application.size()
              + " classes is a controller that answers with data, a repository, or a service: a public class"
              + " with @Service or @Stateless, or named like OrderService, OrderManager or OrderFacade.");
    }
    Shapes shapes = new Shapes(application);
    Envelopes envelopes = new Envelopes(application, shapes);
    Review review = new Review(application, host, shapes, envelopes, services.hasGuardedHandlers());
    Progress progress = new Progress("Judging methods", candidates.size());
    candidates.removeIf(
        candidate -> {
          progress.step();
          return !Application.reading(candidate.toString(), () -> review.judge(candidate));
        });
    // Nobody should be tempted to write past the services.
    candidates.removeIf(it -> it.isRepository && !it.reads() && it.handlers.isEmpty());
    candidates.stream()
        .filter(it -> !it.reads())
        .forEach(
            it -> Application.reading(it.toString(), () -> Writes.judge(it, candidates, shapes)));
    IdentityDraft identity = new IdentityDraft(application, host);
    write(
        Draft.of(
            host,
            identity,
            envelopes,
            new ToolDraft(application, shapes, envelopes, comments),
            candidates),
        identity);
    summarise(application, candidates, host, identity);
  }

  /** An endpoint is preferred to the service behind it, and a service to its repository. */
  private static List<Candidate> notReachedOtherwise(
      Application application, List<Candidate> endpoints, List<Candidate> methods) {
    Set<MethodNode> behindEndpoints = new HashSet<>();
    Set<MethodNode> behindServices = new HashSet<>();
    Set<String> dataHandlers = new HashSet<>();
    for (Candidate candidate :
        Stream.concat(endpoints.stream(), methods.stream()).collect(toList())) {
      if (!candidate.isRepository) {
        Application.reading(
            candidate.toString(),
            () ->
                (candidate.isEndpoint() ? behindEndpoints : behindServices)
                    .addAll(application.graph.from(candidate.code)));
      }
    }
    endpoints.forEach(endpoint -> dataHandlers.add(endpoint.method.method.toString()));
    methods.removeIf(
        it ->
            it.handlers.stream()
                    .allMatch(handler -> dataHandlers.contains(handler.method.method.toString()))
                && (behindEndpoints.contains(it.code)
                    || (it.isRepository
                        && (behindServices.contains(it.code)
                            || GENERATED.matcher(it.name()).matches()))));
    return methods;
  }

  private void write(String draft, IdentityDraft identity) throws IOException {
    if (out == null) {
      System.out.write(draft.getBytes(UTF_8));
      System.out.flush();
      return;
    }
    Path folder = Files.createDirectories(out.toAbsolutePath().getParent());
    Files.write(out, draft.getBytes(UTF_8), StandardOpenOption.CREATE_NEW);
    try (InputStream schema =
        ScanCommand.class.getResourceAsStream("/META-INF/mcp-graft/" + Draft.SCHEMA)) {
      Files.copy(schema, folder.resolve(Draft.SCHEMA), StandardCopyOption.REPLACE_EXISTING);
    }
    if (!identity.usesLogin && !Files.exists(folder.resolve(Draft.KEYS))) {
      Files.write(folder.resolve(Draft.KEYS), "{\"version\": 1, \"keys\": []}\n".getBytes(UTF_8));
    }
    System.err.println("Wrote " + out + ", and its schema for editors.");
  }

  private void summarise(
      Application application, List<Candidate> all, Host host, IdentityDraft identity) {
    Function<Predicate<Candidate>, Long> count = test -> all.stream().filter(test).count();
    System.err.printf(
        "%s classes give %s endpoints and %s other methods. On: %s reads. Off: %s reads that need a decision, and %s writes.%n",
        application.size(),
        count.apply(Candidate::isEndpoint),
        count.apply(it -> !it.isEndpoint()),
        count.apply(Candidate::isOn),
        count.apply(it -> it.reads() && !it.isOn()),
        count.apply(it -> !it.reads()));
    Path file = out == null ? Paths.get("mcp.yaml") : out;
    List<String> steps = new ArrayList<>();
    if (identity.isOpen) {
      steps.add("Fill in the IDENTITY in the draft.");
    }
    if (!identity.usesLogin) {
      steps.add("java -jar mcp-graft.jar key add USER --file " + file.resolveSibling(Draft.KEYS));
    }
    steps.add(
        host.isWeb
            ? "Start the application with -javaagent:mcp-graft.jar=" + file.toAbsolutePath()
            : "It is no web application, so give the file to toolFile(...) in an entry class.");
    steps.add(
        "With that user's key in MCP_KEY: java -jar mcp-graft.jar doctor http://localhost:PORT/mcp");
    System.err.println("Next:\n  " + String.join("\n  ", steps));
  }
}
