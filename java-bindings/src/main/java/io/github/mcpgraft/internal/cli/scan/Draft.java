package io.github.mcpgraft.internal.cli.scan;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Writes the entry class around the tools. */
final class Draft {
  static final String CLASS_NAME = "McpEntry";

  /** Relocating this jar moves the package, and so the names in a draft. */
  private static final String OURS = McpServer.class.getPackage().getName();

  private final JavaText text = new JavaText(CLASS_NAME, "String", "Object", "Class", "System");
  private final Host host;
  private final String packageName;
  private final ToolDraft tools;
  private final List<String> body = new ArrayList<>();

  Draft(Host host, String packageName, Shapes shapes, Comments comments) {
    this.host = host;
    this.packageName = packageName;
    tools = new ToolDraft(host, shapes, comments, text);
    body.add("// A caller's name, and its key: make one with `openssl rand -hex 24`.");
    body.add("mcp.apiKey(\"assistant\", System.getenv(\"MCP_KEY\"));");
    addIdentityChoice();
  }

  private void addIdentityChoice() {
    if (!host.springSecurity && !host.shiro) {
      return;
    }
    add(
        "",
        "// IDENTITY: MCP does not start until one of these is on. Old code that finds no user",
        "// often applies no row filter. With runAs, name the caller above after a real user.");
    add(
        host.shiro
            ? "// mcp.runAs("
                + OURS
                + ".shiro.ShiroUsers.from(securityManager, name -> activeUserOrNull));"
            : "// mcp.runAs("
                + OURS
                + ".spring.SpringUsers.from(bean(org.springframework.security.core.userdetails.UserDetailsService.class)));",
        "// mcp.noHostIdentity();");
  }

  private void add(String... lines) {
    body.addAll(Arrays.asList(lines));
  }

  /** Adds a heading and its tools, or nothing if there are none. */
  void section(String heading, List<Candidate> candidates, boolean on) {
    if (!candidates.isEmpty()) {
      add("", "// ==== " + heading);
    }
    for (Candidate candidate : candidates) {
      add("");
      Application.reading(
          candidate.service.getName() + "." + candidate.name(),
          () -> body.addAll(tools.write(candidate, on)));
    }
  }

  String source() {
    List<String> type =
        host.mount == Host.Mount.BOOT ? boot() : host.mount == Host.Mount.WAR ? war() : ownPort();
    List<String> lines = new ArrayList<>();
    if (!packageName.isEmpty()) {
      lines.addAll(Arrays.asList("package " + packageName + ";", ""));
    }
    String builder = text.use(McpServer.class.getName()) + ".Builder";
    text.imports().forEach(name -> lines.add("import " + name + ";"));
    lines.add("");
    lines.add("/** Drafted by scan. Review each tool before anyone else gets a key. */");
    lines.addAll(type);
    lines.add("");
    if (host.mount != Host.Mount.OWN_PORT) {
      lines.add("  @Override");
    }
    String access =
        host.mount == Host.Mount.BOOT
            ? "public"
            : host.mount == Host.Mount.WAR ? "protected" : "private";
    lines.add("  " + access + " void configure(" + builder + " mcp) {");
    body.forEach(line -> lines.add(line.isEmpty() ? "" : "    " + line));
    lines.addAll(Arrays.asList("  }", "}", ""));
    return String.join("\n", lines);
  }

  private List<String> boot() {
    return Arrays.asList(
        "@" + text.use("org.springframework.context.annotation.Configuration"),
        "@" + text.use(OURS + ".spring.EnableMcp"),
        "public class "
            + CLASS_NAME
            + " implements "
            + text.use(OURS + ".spring.McpConfigurer")
            + " {",
        "  @" + text.use("org.springframework.beans.factory.annotation.Autowired"),
        "  private " + text.use("org.springframework.context.ApplicationContext") + " context;",
        "",
        "  private <T> T bean(Class<T> type) {",
        "    return context.getBean(type);",
        "  }");
  }

  private List<String> war() {
    String ours = OURS + (host.jakarta ? ".servlet.jakarta." : ".servlet.");
    String fullName = (packageName.isEmpty() ? "" : packageName + ".") + CLASS_NAME;
    if (host.needsWebXml()) {
      return Arrays.asList(
          "// Add to web.xml, ahead of the other filters, so that no login page answers a client:",
          "//   <filter><filter-name>mcp</filter-name><filter-class>"
              + fullName
              + "</filter-class></filter>",
          "//   <filter-mapping><filter-name>mcp</filter-name><url-pattern>/*</url-pattern></filter-mapping>",
          "public class " + CLASS_NAME + " extends " + text.use(ours + "McpFilter") + " {");
    }
    String mapping =
        text.use((host.jakarta ? "jakarta" : "javax") + ".servlet.annotation.WebServlet");
    return Arrays.asList(
        "@" + mapping + "(urlPatterns = \"/mcp/*\", loadOnStartup = 100, asyncSupported = true)",
        "public class " + CLASS_NAME + " extends " + text.use(ours + "McpServlet") + " {");
  }

  private List<String> ownPort() {
    String server = text.use(McpServer.class.getName());
    return Arrays.asList(
        "public class " + CLASS_NAME + " {",
        "  private Object[] services;",
        "",
        "  /** Call this at start-up with the application's own objects, and close it at the end. */",
        "  public static " + server + " start(int port, Object... services) {",
        "    " + CLASS_NAME + " entry = new " + CLASS_NAME + "();",
        "    entry.services = services;",
        "    "
            + server
            + ".Builder mcp = "
            + server
            + ".sync(new "
            + text.use(HttpServerTransport.class.getName())
            + "(port));",
        "    entry.configure(mcp);",
        "    " + server + " server = mcp.register();",
        "    server.start();",
        "    return server;",
        "  }",
        "",
        "  private <T> T bean(Class<T> type) {",
        "    for (Object service : services) {",
        "      if (type.isInstance(service)) {",
        "        return type.cast(service);",
        "      }",
        "    }",
        "    throw new IllegalArgumentException(\"Pass a \" + type.getName() + \" to start().\");",
        "  }");
  }
}
