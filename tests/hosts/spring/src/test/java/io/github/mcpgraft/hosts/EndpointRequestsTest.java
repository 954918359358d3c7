package io.github.mcpgraft.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.ToolBuilder;
import io.github.mcpgraft.spring.EnableMcp;
import io.github.mcpgraft.spring.McpConfigurer;
import io.github.mcpgraft.support.Http;
import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.Pageable;
import org.springframework.data.web.config.EnableSpringDataWebSupport;
import org.springframework.util.StreamUtils;
import org.springframework.web.bind.annotation.CookieValue;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** A request's cookie, its page for Spring Data, and a JSON body for a plain servlet. */
class EndpointRequestsTest {
  private static Boot boot;
  private static Http alice;

  @RestController
  static class Pages {
    @GetMapping("/visitor")
    public String visitor(@CookieValue("visitor") String visitor) {
      return visitor;
    }

    @GetMapping("/numbers")
    public Page<Map<String, Integer>> numbers(Pageable page) {
      boolean falls = page.getSort().stream().anyMatch(order -> order.isDescending());
      List<Map<String, Integer>> rows =
          IntStream.rangeClosed(1, 7)
              .boxed()
              .sorted(falls ? Comparator.<Integer>reverseOrder() : Comparator.naturalOrder())
              .skip(page.getOffset())
              .limit(page.getPageSize())
              .map(number -> Collections.singletonMap("n", number))
              .collect(Collectors.toList());
      return new PageImpl<>(rows, page, 7);
    }
  }

  @SuppressWarnings("serial")
  static class Echo extends HttpServlet {
    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      response.setContentType(request.getContentType());
      response.getWriter().write(StreamUtils.copyToString(request.getInputStream(), UTF_8));
    }
  }

  @EnableMcp
  @EnableSpringDataWebSupport
  @Import(Pages.class)
  static class Application {
    @Bean
    ServletRegistrationBean<Echo> echo() {
      return new ServletRegistrationBean<>(new Echo(), "/echo.do");
    }

    @Bean
    McpConfigurer mcp() {
      return mcp ->
          mcp.apiKey("alice", Accounts.keyOf("alice"))
              .endpointCookie("visitor", call -> call.caller().name())
              .endpoint("visitor", "GET /visitor", ToolBuilder::readOnly)
              .endpoint("numbers", "GET /numbers", t -> t.readOnly().sortBy("n"))
              .endpoint(
                  "echo",
                  "POST /echo.do",
                  t ->
                      t.readOnly()
                          .jsonBody()
                          .inputs("order.note")
                          .input("count", count -> count.type(int.class)));
    }
  }

  @BeforeAll
  static void start() {
    boot = new Boot(Application.class);
    alice = boot.withKey("alice");
  }

  @AfterAll
  static void stop() {
    boot.close();
  }

  private static String call(Http caller, String tool, String arguments) {
    return caller.call(tool, arguments.replace('\'', '"')).text().replace('"', '\'');
  }

  @Test
  void theIssuedCookieWinsOverTheClientsOwn() {
    assertThat(call(alice.header("Cookie", "visitor=bob"), "visitor", "{}")).isEqualTo("alice");
  }

  @Test
  void callersCountPagesFromOneAndSpringDataFromZero() {
    assertThat(call(alice, "numbers", "{'page':2,'pageSize':3}"))
        .contains("[{'n':4},{'n':5},{'n':6}]", "'page':2", "'total':7");
    assertThat(call(alice, "numbers", "{'pageSize':2,'sort':'n desc'}"))
        .contains("[{'n':7},{'n':6}]");
  }

  @Test
  void listedParametersGoAsOneObject() {
    assertThat(call(alice, "echo", "{'order':{'note':'订单 & more'},'count':'2'}"))
        .isEqualTo("{'order':{'note':'订单 & more'},'count':2}");
  }
}
