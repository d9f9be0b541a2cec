// Gives a compiler a reason to write each production of its mangling. It includes no header, so
// that clang can build it for Windows too.
template <class... T> void take(T...);
template <class T> struct Tag {};
template <class... T> void named() { take(Tag<T>{}...); }
template <auto... V> void valued();
template <class T> T &&make() noexcept;
int seed();

struct Base { virtual ~Base(); virtual Base *self(); virtual void run(); int field; int plain(int) const; };
struct Other { virtual void other(); protected: virtual void guarded(); private: virtual void hidden(); };
struct Both : Base, Other { Both(); void other() override {} protected: void guarded() override {} private: void hidden() override {} };
struct Left : virtual Base { Left(); Left *self() override { return this; } void run() override {} int left; };
struct Right : virtual Base, Other { Right(); };
struct Diamond : Left, Right { Diamond(); ~Diamond() override {} void run() override {} };
Both::Both() {} Left::Left() {} Right::Right() {} Diamond::Diamond() {}
union Either { int i; float f; };
enum class Colour : char { red, green };
struct Handle__;

struct Number {
  Number(); template <class T> Number(T, T); ~Number();
  explicit operator bool() const; template <class T> operator T *() const;
  Number operator+(Number) const &; Number operator-() &&; Number &operator<<=(int) volatile;
  int operator[](long) noexcept; int operator()(int, ...); Base *operator->(); bool operator==(const Number &) const;
  template <class T> bool operator<(T); int operator<=>(int) const; int operator co_await();
  static void *operator new[](decltype(sizeof 0)); static void operator delete[](void *);
  static const char *const label; static int grid[2][3]; static int Base::*member; static void (*hook)(int);
  static inline int counted = seed();
};
const char *const Number::label = "number"; int Number::grid[2][3]; int Base::*Number::member; void (*Number::hook)(int);
Number global; thread_local Number perThread; const int &extended = seed();
int operator""_km(unsigned long long);
void operators(Number n) {
  take(Number(1, 2), bool(n), static_cast<char *>(n), n + n, -Number(), n <<= 1, n[1], n(1), n->field, n == n,
       n < 1.0, n <=> 1, n.operator co_await(), 3_km, Number::counted);
  delete[] new Number[2];
}

namespace outer::inner { namespace { struct Hidden { static int get(int) { return seed(); } }; }
int viaHidden() { return Hidden::get(1); } }
inline int &counter() { static int calls = seed(); { static Number other; } return calls; }
template <class T> int local(T value) {
  struct Local { T held; T get() { return held; } };
  auto plain = [&](int x) { return [=] { return x; }(); };
  auto generic = [](auto a, auto &&...rest) { return sizeof(a) + sizeof...(rest); };
  auto headed = []<class U, int N>(U (&)[N]) { return N; };
  int (*pointer)(char) = [](char c) -> int { return c; };
  char text[4];
  return Local{value}.get() + plain(1) + generic(1, 2.0, text) + headed(text) + pointer('a') + counter();
}
int (*(*returnsPointer(int (&)[3], void (Base::*)() const))(long))[4] { return nullptr; }
void größe(Handle__ *, const volatile Either *__restrict, decltype(nullptr)) {}

template <class T> struct Traits { static constexpr bool value = true; using type = T; template <class U> static int get(); };
template <bool, class T = int> struct If { using type = T; };
template <class T> concept Small = sizeof(T) <= 8;
template <template <class> class C, class T> void wrapped(C<T>, const T &, T &&);
template <class... T> void forwarded(T &&...);
template <class T, int N> void sized(const T (&)[N], Tag<T[N + 1]>);
template <class T> typename If<Traits<T>::value && !Traits<T *>::value>::type enabled(T);
template <class T, typename If<(sizeof(T) > 1)>::type = 0> void defaulted(T);
template <Small T> void constrained(T) requires(sizeof(T) > 1);
template <class T> auto sum(T a, T b) -> decltype(a + b * 2 > 0 ? -a : b++);
template <class T> auto member(T t) -> decltype(t.plain(t.field) + (&t)->field);
template <class T> auto created(T t) -> decltype(new T(t), static_cast<long>(t), T{t}, make<T>());
template <class T> auto scoped(T) -> decltype(Traits<T>::template get<T>());
template <class... T> auto folded(T... t) -> decltype((t + ...) + (1 * ... * t) + sizeof...(T));

void uses(Base &base) {
  int numbers[3] = {};
  named<signed char, unsigned short, long long, unsigned long, long double, wchar_t, char8_t, char16_t, char32_t>();
  named<int *const *, const Base &, Either &&, Colour, int[2][3], const char (*)[4], int Base::*, const int>();
  named<void(), void (*)(int, ...) noexcept, int (Base::*)(int) const &, int (*(*)())(), void (*[2])(), int() const>();
  named<>();
  valued<-1, 7u, true, 'a', Colour::green, 1ull << 63>();
  valued<&seed, &global, &Base::plain, &Base::run, &Base::field>();
  valued<&Both::other, &Left::run, &Left::left>();
  wrapped(Tag<Tag<int>>{}, Tag<int>{}, Tag<int>{});
  forwarded(); forwarded(base, 1, numbers, "text", seed);
  sized(numbers, {}); defaulted(1); constrained(1);
  take(local(1), local('c'), enabled(1), sum(1, 2), member(base), created(1), scoped(1), folded(1, 2L));
  take("tab\t, \"quoted\" \xe9\x01", L"wide\u20ac", u"sixteen", U"thirty-two",
       "a text that is longer than the thirty-two bytes which a name keeps");
  take(dynamic_cast<Diamond *>(&base));
}
#ifdef _WIN32
int __stdcall standard(int) { return 0; }
int __fastcall fast(int (__stdcall *)(int), __unaligned int *) { return 0; }
int __vectorcall vector(int) { return 0; }
#endif
