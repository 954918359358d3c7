package io.github.mcpgraft.hosts;

import java.io.IOException;
import java.security.Principal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import javax.servlet.http.HttpSession;
import javax.validation.Valid;
import javax.validation.constraints.AssertTrue;
import org.springframework.http.ResponseEntity;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.validation.BindingResult;
import org.springframework.web.bind.WebDataBinder;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.InitBinder;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseBody;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.WebRequest;
import org.springframework.web.servlet.ModelAndView;

/** One handler of each shape. */
@Controller
@RequestMapping("/orders")
public class OrderController {
  public static class Line {
    public int quantity;

    @AssertTrue(message = "quantity must be even")
    boolean isPaired() {
      return quantity % 2 == 0;
    }
  }

  /** The tenant, which an argument resolver fills. */
  public static class Store {
    public String code = "own";
  }

  public static class Order {
    public String status = "open";
    public String password = "sample-password";
  }

  @InitBinder
  public void forbidId(WebDataBinder binder) {
    binder.setDisallowedFields("id");
  }

  @GetMapping("/{id}")
  public ResponseEntity<String> get(
      @PathVariable("id") int number, @RequestParam(name = "lang", defaultValue = "en") String in) {
    return number == 0
        ? ResponseEntity.notFound().build()
        : ResponseEntity.ok("order " + number + " in " + in);
  }

  @PostMapping("/quote")
  @ResponseBody
  public int quote(@Valid @RequestBody Line line, BindingResult errors) {
    return line.quantity * 10;
  }

  @GetMapping("/who")
  @ResponseBody
  public String who(
      Principal principal,
      Authentication authentication,
      @AuthenticationPrincipal UserDetails details,
      @AuthenticationPrincipal(expression = "username.length()") int letters,
      HttpServletRequest request) {
    return String.format(
        "%s %s %s %s %s %s %s",
        principal.getName(),
        authentication.getName(),
        details.getUsername(),
        request.getRemoteUser(),
        letters,
        request.isUserInRole("STAFF"),
        request.isUserInRole("ADMIN"));
  }

  @GetMapping("/remember")
  @ResponseBody
  public void remember(HttpSession session, Principal user) {
    session.setAttribute("basket", user.getName() + "'s basket");
  }

  @GetMapping("/remembered")
  @ResponseBody
  public String remembered(HttpSession session, HttpServletRequest request) {
    return session.getAttribute("basket")
        + " "
        + (request.getCookies() == null ? 0 : request.getCookies().length);
  }

  @GetMapping("/page")
  public String page(Model model) {
    model.addAttribute("order", new Order());
    return "orders/page";
  }

  @GetMapping("/map")
  public String mapPage(Map<String, Object> model) {
    model.put("count", 3);
    return "orders/page";
  }

  @GetMapping("/view")
  public ModelAndView view() {
    return new ModelAndView("orders/page", "count", 4);
  }

  @PostMapping("/reject")
  public String reject(BindingResult errors) {
    errors.rejectValue("name", "duplicate", "is taken");
    return "orders/form";
  }

  @GetMapping("/forbid")
  public void forbid(HttpServletResponse response) throws IOException {
    response.sendError(403, "not yours");
  }

  @GetMapping("/blab")
  public void blab(HttpServletResponse response) throws IOException {
    response.sendError(500, "Cannot save User(password=sample-hash)");
  }

  @GetMapping("/away")
  public void away(HttpServletResponse response) throws IOException {
    response.sendRedirect("/login");
  }

  @GetMapping("/away-with-data")
  @ResponseBody
  public Order awayWithData(HttpServletResponse response) throws IOException {
    response.sendRedirect("/login");
    return new Order();
  }

  @GetMapping("/moved")
  public void moved(HttpServletResponse response) {
    response.setStatus(302);
    response.setHeader("Location", "/login");
  }

  @GetMapping("/onward")
  public String onward(Model model) {
    model.addAttribute("order", new Order());
    return "redirect:/orders";
  }

  @GetMapping("/headers")
  @ResponseBody
  public long headers(@RequestHeader("X-User-Id") long user) {
    return user;
  }

  @GetMapping("/store")
  @ResponseBody
  public String store(Store store) {
    return store.code;
  }

  @GetMapping("/list")
  @ResponseBody
  public List<String> list() {
    WebRequest request = (WebRequest) RequestContextHolder.currentRequestAttributes();
    return Collections.singletonList(
        request.getParameter("pageNum")
            + " of "
            + request.getParameter("rows")
            + " by "
            + request.getParameter("orderBy"));
  }

  @GetMapping("/admin")
  @ResponseBody
  @PreAuthorize("hasRole('ADMIN')")
  public String admin() {
    return "ran";
  }
}
