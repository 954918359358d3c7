package io.github.mcpgraft.hosts;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.io.IOException;
import java.math.BigDecimal;
import java.text.SimpleDateFormat;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.servlet.Filter;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletRequestWrapper;
import javax.servlet.http.HttpServletResponse;
import javax.validation.Valid;
import javax.validation.constraints.NotBlank;
import org.springframework.beans.propertyeditors.CustomDateEditor;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.format.annotation.DateTimeFormat;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configuration.EnableWebSecurity;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.csrf.CookieCsrfTokenRepository;
import org.springframework.web.bind.WebDataBinder;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.InitBinder;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** A web application whose rules all lie in its web layer. It knows nothing of MCP. */
@EnableWebSecurity
@EnableMethodSecurity
@Import(Library.Books.class)
class Library {
  final AtomicInteger usersLoaded = new AtomicInteger();

  @Bean
  UserDetailsService users() {
    return name -> {
      usersLoaded.incrementAndGet();
      return Accounts.load(name);
    };
  }

  @Bean
  SecurityFilterChain rules(HttpSecurity http) throws Exception {
    return http.authorizeHttpRequests(
            urls ->
                urls.antMatchers("/mcp/**")
                    .permitAll()
                    .antMatchers("/admin/**")
                    .hasRole("ADMIN")
                    .anyRequest()
                    .authenticated())
        .csrf(
            csrf ->
                csrf.csrfTokenRepository(new CookieCsrfTokenRepository())
                    .ignoringAntMatchers("/mcp/**"))
        .httpBasic(Customizer.withDefaults())
        .build();
  }

  /** It is mapped to the books' own path, which a forward would miss. */
  @Bean
  FilterRegistrationBean<Filter> tagsRemoved() {
    FilterRegistrationBean<Filter> registration =
        new FilterRegistrationBean<>(
            (request, response, chain) ->
                chain.doFilter(
                    new HttpServletRequestWrapper((HttpServletRequest) request) {
                      @Override
                      public String[] getParameterValues(String name) {
                        String[] values = super.getParameterValues(name);
                        return values == null
                            ? null
                            : Stream.of(values)
                                .map(text -> text.replaceAll("<.*?>", ""))
                                .toArray(String[]::new);
                      }
                    },
                    response));
    registration.addUrlPatterns("/books/*");
    return registration;
  }

  public static class Reply<T> {
    public int code = 200;
    public String msg = "ok";
    public T data;

    static <T> Reply<T> of(T data) {
      Reply<T> reply = new Reply<>();
      reply.data = data;
      return reply;
    }
  }

  public static class Book {
    public Long id;
    @NotBlank public String title;
    public BigDecimal price;
    public String status;
    public String phone;
    public String lockerPassword;
    public Date added;

    @JsonFormat(pattern = "dd.MM.yyyy")
    public LocalDate due;
  }

  public static class Search {
    private String title;
    private Date since;
    private Map<String, Object> params = new TreeMap<>();

    @DateTimeFormat(pattern = "yyyyMMdd")
    private LocalDate due;

    public String getTitle() {
      return title;
    }

    public void setTitle(String title) {
      this.title = title;
    }

    public Date getSince() {
      return since;
    }

    public void setSince(Date since) {
      this.since = since;
    }

    public LocalDate getDue() {
      return due;
    }

    public void setDue(LocalDate due) {
      this.due = due;
    }

    public Map<String, Object> getParams() {
      return params;
    }

    public void setParams(Map<String, Object> params) {
      this.params = params;
    }
  }

  @RestController
  static class Books {
    private final Map<Long, Book> shelf = new TreeMap<>();
    private final List<String> journal = new CopyOnWriteArrayList<>();

    /** Puts the shelf back, and gives the journal so far. */
    public List<String> reset() {
      for (long id = 1; id <= 3; id++) {
        Book book = new Book();
        book.id = id;
        book.title = "Volume " + id;
        book.price = new BigDecimal("9.90");
        book.status = "0";
        book.phone = "13800000000";
        book.lockerPassword = "sample-secret";
        shelf.put(id, book);
      }
      List<String> lines = new ArrayList<>(journal);
      journal.clear();
      return lines;
    }

    @InitBinder
    void dates(WebDataBinder binder) {
      binder.registerCustomEditor(
          Date.class, new CustomDateEditor(new SimpleDateFormat("yyyy/MM/dd HH:mm:ss"), true));
    }

    @ExceptionHandler(IllegalStateException.class)
    Reply<Void> refused(IllegalStateException failure) {
      Reply<Void> reply = new Reply<>();
      reply.code = 500;
      reply.msg = failure.getMessage();
      return reply;
    }

    @GetMapping("/books")
    public Map<String, Object> list(Search search, HttpServletRequest request) {
      int size = Integer.parseInt(Objects.toString(request.getParameter("rows"), "10"));
      int page = Integer.parseInt(Objects.toString(request.getParameter("pageNum"), "1"));
      List<Book> found = new ArrayList<>(shelf.values());
      found.removeIf(book -> search.title != null && !book.title.contains(search.title));
      Map<String, Object> table = new LinkedHashMap<>();
      table.put("total", found.size());
      table.put("rows", found.stream().skip((page - 1L) * size).limit(size).toArray());
      return table;
    }

    @GetMapping("/books/{id}")
    public Reply<Book> get(@PathVariable("id") long id) {
      if (!shelf.containsKey(id)) {
        throw new IllegalStateException("There is no such book.");
      }
      return Reply.of(shelf.get(id));
    }

    @PutMapping("/books")
    @PreAuthorize("hasRole('ADMIN')")
    public Reply<Integer> save(@Valid @RequestBody Book book) {
      shelf.put(book.id, book);
      journal.add(
          Accounts.current()
              + " saved "
              + Arrays.asList(
                  book.id, book.title, book.price, book.lockerPassword, book.added, book.due));
      return Reply.of(1);
    }

    @PostMapping("/books/{id}/notes")
    public void note(@PathVariable("id") long id, @RequestParam("text") String text) {
      journal.add(Accounts.current() + " noted " + id + " " + text);
    }

    @DeleteMapping("/books/{ids}")
    @PreAuthorize("hasRole('ADMIN')")
    public Reply<Long> remove(@PathVariable("ids") List<Long> ids) {
      journal.add(Accounts.current() + " removed " + ids);
      return Reply.of(ids.stream().filter(id -> shelf.remove(id) != null).count());
    }

    @DeleteMapping("/admin/books/{id}")
    public void discard(@PathVariable("id") List<Long> ids) {
      shelf.keySet().removeAll(ids);
    }

    @GetMapping("/admin/shelf")
    public List<Book> shelf() {
      return new ArrayList<>(shelf.values());
    }

    @GetMapping("/tags/{tag}")
    public String tag(@PathVariable("tag") String tag) {
      return "tag " + tag;
    }

    @GetMapping("/tags/purge")
    public String purge() {
      return "purged";
    }

    @GetMapping("/query")
    public String query(Search search, HttpServletRequest request) {
      return request.getQueryString() + " " + search.params + " " + search.due;
    }

    @GetMapping("/caller")
    public String caller(HttpServletRequest request, @RequestHeader Map<String, String> headers) {
      return String.join(
          " ",
          Accounts.current(),
          request.getRemoteAddr(),
          request.getScheme(),
          new TreeSet<>(headers.keySet()).toString());
    }

    @GetMapping("/old")
    public void old(HttpServletResponse response) throws IOException {
      response.sendRedirect("/login?from=old");
    }
  }
}
