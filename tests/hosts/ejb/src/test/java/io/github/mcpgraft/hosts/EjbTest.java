package io.github.mcpgraft.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ToolBuilder;
import io.github.mcpgraft.servlet.ServletServerTransport;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.Wait;
import io.github.mcpgraft.testing.InProcessClient;
import java.io.IOException;
import java.nio.file.Path;
import java.security.Principal;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.annotation.Resource;
import javax.annotation.security.RolesAllowed;
import javax.ejb.SessionContext;
import javax.ejb.Stateless;
import javax.security.auth.Subject;
import javax.security.auth.login.LoginException;
import javax.servlet.ServletException;
import org.apache.catalina.Context;
import org.apache.catalina.Wrapper;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.realm.GenericPrincipal;
import org.apache.catalina.startup.Tomcat;
import org.apache.catalina.valves.ValveBase;
import org.apache.openejb.assembler.classic.Assembler;
import org.apache.openejb.assembler.classic.SecurityServiceInfo;
import org.apache.openejb.assembler.classic.TransactionServiceInfo;
import org.apache.openejb.config.ConfigurationFactory;
import org.apache.openejb.core.security.AbstractSecurityService;
import org.apache.openejb.jee.EjbJar;
import org.apache.openejb.jee.StatelessBean;
import org.apache.openejb.loader.SystemInstance;
import org.apache.openejb.spi.ContainerSystem;
import org.apache.openejb.spi.SecurityService;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.io.TempDir;

/** A bean in OpenEJB 8, which does not run on newer JDKs. */
@EnabledForJreRange(maxVersion = 17)
class EjbTest {
  private static final List<String> CALLERS = new CopyOnWriteArrayList<>();
  private static final Tomcat TOMCAT = new Tomcat();
  private static Assembler assembler;
  private static Object items;
  private static McpServer server;
  private static Http mcp;

  @Stateless
  public static class Items {
    @Resource private SessionContext context;

    public String mine() {
      CALLERS.add(context.getCallerPrincipal().getName());
      return "items of " + context.getCallerPrincipal().getName();
    }

    @RolesAllowed("admin")
    public String all() {
      return "all items";
    }
  }

  /** A realm in which each name is a user, and alice an administrator. */
  public static class Users extends AbstractSecurityService {
    @Override
    public UUID login(String realm, String name, String password) {
      Subject subject = new Subject();
      subject.getPrincipals().add(new User(name));
      subject.getPrincipals().add(new Group(roleOf(name)));
      return registerSubject(subject);
    }
  }

  private static String roleOf(String name) {
    return name.equals("alice") ? "admin" : "staff";
  }

  /** Gives the request's thread its user, as an application server does. */
  static class Login extends ValveBase {
    Login() {
      super(true);
    }

    @Override
    @SuppressWarnings("unchecked")
    public void invoke(Request request, Response response) throws IOException, ServletException {
      String name = request.getHeader("X-User");
      SecurityService<Object> security = SystemInstance.get().getComponent(SecurityService.class);
      Principal user = new GenericPrincipal(name, null, Collections.singletonList(roleOf(name)));
      request.setUserPrincipal(user);
      try {
        security.associate(security.login(name, ""));
        getNext().invoke(request, response);
      } catch (LoginException failure) {
        throw new ServletException(failure);
      } finally {
        security.disassociate();
      }
    }
  }

  @BeforeAll
  static void start(@TempDir Path base) throws Exception {
    ConfigurationFactory configuration = new ConfigurationFactory();
    assembler = new Assembler();
    assembler.createTransactionManager(
        configuration.configureService(TransactionServiceInfo.class));
    SecurityServiceInfo security = configuration.configureService(SecurityServiceInfo.class);
    security.className = Users.class.getName();
    assembler.createSecurityService(security);
    EjbJar jar = new EjbJar();
    jar.addEnterpriseBean(new StatelessBean(Items.class).localBean());
    assembler.createApplication(configuration.configureApplication(jar));
    items =
        SystemInstance.get()
            .getComponent(ContainerSystem.class)
            .getBeanContext("Items")
            .getBusinessLocalBeanHome()
            .create();

    ServletServerTransport servlet = new ServletServerTransport();
    server =
        McpServer.sync(servlet)
            .applicationLogin()
            .readOnlyTools(items, "mine", "all")
            .tool("later", items, "mine", t -> t.readOnly().task())
            .register();
    TOMCAT.setBaseDir(base.toString());
    TOMCAT.setSilent(true);
    TOMCAT.setPort(0);
    TOMCAT.getConnector().setProperty("address", "127.0.0.1");
    Context context = TOMCAT.addContext("", base.toString());
    context.getPipeline().addValve(new Login());
    Wrapper wrapper = Tomcat.addServlet(context, "mcp", servlet);
    wrapper.setAsyncSupported(true);
    wrapper.setLoadOnStartup(1);
    wrapper.addMapping("/mcp/*");
    TOMCAT.start();
    mcp = Http.mcp(TOMCAT.getConnector().getLocalPort());
  }

  @AfterAll
  static void stop() throws Exception {
    server.close();
    TOMCAT.stop();
    TOMCAT.destroy();
    assembler.destroy();
  }

  @Test
  void aKeyAloneDoesNotSayAsWhomABeanRuns() {
    McpServer.Builder builder =
        McpServer.sync(new InProcessClient())
            .apiKey("bob", "a-sample-key-for-bob")
            .tool("mine", items, "mine", ToolBuilder::readOnly);
    assertThatThrownBy(builder::register)
        .hasMessageContainingAll("EJB is present", "applicationLogin()", "noHostIdentity()");
  }

  @Test
  void aDirectCallRunsAsTheContainersUser() {
    assertThat(mcp.header("X-User", "bob").call("mine", "{}").text()).isEqualTo("items of bob");
    assertThat(mcp.header("X-User", "bob").call("all", "{}").text()).contains("role admin");
    assertThat(mcp.header("X-User", "alice").call("all", "{}").text()).isEqualTo("all items");
  }

  @Test
  void aTaskIsRefusedAndNeverRunsAsAnonymous() {
    CALLERS.clear();
    String task =
        asBob("tools/call", "name", "later").json().getObject("result").getString("taskId");
    Wait.until(
        "the task is refused",
        () ->
            asBob("tasks/get", "taskId", task).body().contains("only on the request's own thread"));
    assertThat(CALLERS).isEmpty();
  }

  private static HttpReply asBob(String method, String key, String value) {
    String meta =
        "'_meta':{'io.modelcontextprotocol/protocolVersion':'2026-07-28',"
            + "'io.modelcontextprotocol/clientInfo':{'name':'suite','version':'1'},"
            + "'io.modelcontextprotocol/clientCapabilities':"
            + "{'extensions':{'io.modelcontextprotocol/tasks':{}}}}";
    String params = "{'" + key + "':'" + value + "'," + meta + "}";
    return mcp.header("X-User", "bob")
        .header("MCP-Protocol-Version", "2026-07-28")
        .header("Mcp-Method", method)
        .header("Mcp-Name", value)
        .post(Rpc.request(1, method, params.replace('\'', '"')));
  }
}
