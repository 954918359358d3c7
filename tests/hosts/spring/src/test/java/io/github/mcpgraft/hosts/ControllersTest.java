package io.github.mcpgraft.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.grack.nanojson.JsonObject;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.spring.EnableMcp;
import io.github.mcpgraft.spring.McpConfigurer;
import io.github.mcpgraft.spring.SpringUsers;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Logged;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.testing.InProcessClient;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.MethodParameter;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

class ControllersTest {
  private static Boot boot;
  private static Logged logs;

  static class LoginInterceptor implements HandlerInterceptor {}

  static class StoreResolver implements HandlerMethodArgumentResolver {
    @Override
    public boolean supportsParameter(MethodParameter parameter) {
      return parameter.getParameterType() == OrderController.Store.class;
    }

    @Override
    public Object resolveArgument(
        MethodParameter parameter,
        ModelAndViewContainer view,
        NativeWebRequest request,
        WebDataBinderFactory binders) {
      return new OrderController.Store();
    }
  }

  @EnableMcp
  @Import({Security.class, OrderController.class})
  static class Application implements WebMvcConfigurer {
    Application() {
      // Boot has reset the logging system by now.
      logs = new Logged("mcpgraft");
    }

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
      registry.addInterceptor(new LoginInterceptor()).addPathPatterns("/orders/**");
    }

    @Override
    public void addArgumentResolvers(List<HandlerMethodArgumentResolver> resolvers) {
      resolvers.add(new StoreResolver());
    }

    @Bean
    McpConfigurer mcp(OrderController orders) {
      return mcp -> {
        mcp.runAs(SpringUsers.from(Accounts::load))
            .configure("list", t -> t.pagedByRequest("pageNum", "rows"));
        for (String method :
            ("get quote who remembered page mapPage view reject forbid store admin list"
                    + " blab away awayWithData moved onward")
                .split(" ")) {
          mcp.tool(method, orders, method, t -> t.description(method).readOnly().bypassWebGuards());
        }
      };
    }
  }

  @BeforeAll
  static void start() {
    boot = new Boot(Application.class, "mcp.api-key.bob=" + Accounts.keyOf("bob"));
  }

  @AfterAll
  static void stop() {
    logs.close();
    boot.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "get | {\"id\":7} | false | order 7 in en",
        "get | {\"id\":7,\"lang\":\"zh\"} | false | order 7 in zh",
        "get | {\"id\":0} | true | 404",
        "quote | {\"line\":{\"quantity\":2}} | false | 20",
        "quote | {\"line\":{\"quantity\":3}} | true | quantity",
        "who | {} | false | bob bob bob bob 3 true false",
        "page | {} | false | {\"order\":{\"status\":\"open\"}}",
        "mapPage | {} | false | {\"count\":3}",
        "view | {} | false | {\"count\":4}",
        "reject | {} | true | name is taken",
        "forbid | {} | true | status 403: not yours",
        "away | {} | true | redirected to \"/login\"",
        "awayWithData | {} | true | redirected to \"/login\"",
        "moved | {} | true | status 302",
        "onward | {} | false | gave no data, and sends a browser to the page \"redirect:/orders\"",
        "store | {} | true | needs fromCaller(Store.class",
        "admin | {} | true | enied"
      })
  void aHandlerWorksAsATool(String tool, String arguments, boolean fails, String text) {
    Http bob = boot.withKey("bob");
    JsonObject result = bob.call(tool, arguments).json().getObject("result");
    assertThat(Rpc.text(result)).contains(text);
    assertThat(result.getBoolean("isError")).isEqualTo(fails);
  }

  @Test
  void whatTheWebLayerFillsIsNotInAnySchema() {
    assertThat(boot.withKey("bob").post(Rpc.request(1, "tools/list", "{}")).body())
        .contains("\"lang\"")
        .doesNotContain("\"model\"", "\"request\"", "\"details\"", "\"errors\"", "\"code\"");
  }

  @Test
  void httpParametersComeFromTheArgumentsAndNeverFromTheQuery() {
    Http bob = boot.withKey("bob").at("/mcp?orderBy=password&rows=9999");
    assertThat(bob.call("list", "{\"page\":2,\"pageSize\":5}").text()).contains("2 of 5 by null");
  }

  @Test
  void anotherUsersCookieOpensNoSession() {
    String cookie = boot.signedIn("alice").at("/orders/remember").get().header("Set-Cookie");
    Http browser = boot.mcp.header("Cookie", cookie.split(";")[0]);
    assertThat(browser.at("/orders/remembered").get().body()).isEqualTo("alice's basket 1");
    assertThat(browser.header("X-API-Key", Accounts.keyOf("bob")).call("remembered", "{}").text())
        .isEqualTo("null 0");
  }

  @Test
  void aGoodStartIsLogged() {
    assertThat(logs.text()).contains("MCP has started.");
  }

  @Test
  void aReasonForAnErrorStatusIsFilteredAsAnExceptionsMessageIs() {
    assertThat(boot.withKey("bob").call("blab", "{}").text())
        .contains("Cannot save")
        .doesNotContain("sample-hash");
  }

  @Test
  void startUpNamesTheGuardsThatToolsBypass() {
    assertThat(logs.text())
        .contains("Spring Security's URL rules", "LoginInterceptor", "StoreResolver")
        .contains("@InitBinder OrderController.forbidId");
  }

  @Test
  void aHeaderParameterIsNotTakenFromTheCaller() {
    McpServer.Builder mcp =
        McpServer.sync(new InProcessClient())
            .allowAnonymous()
            .noHostIdentity()
            .tool(
                "mine",
                boot.context.getBean(OrderController.class),
                "headers",
                t -> t.readOnly().bypassWebGuards());
    assertThatThrownBy(mcp::register).hasMessageContainingAll("mine", "fromCaller(...)");
  }

  @Test
  void aControllerToolNeedsAnAuthorityACheckOrAnAcknowledgement() {
    McpServer.Builder mcp =
        McpServer.sync(new InProcessClient())
            .allowAnonymous()
            .noHostIdentity()
            .readOnlyTools(boot.context.getBean(OrderController.class), "get");
    assertThatThrownBy(mcp::register)
        .hasMessageContainingAll("get calls the controller OrderController", "bypassWebGuards()");
  }
}
