//! The attribute that turns a plain Rust function into OpenGL entry points. Only `arbvk-gl` can use it.

mod direct;
mod names;
mod rates;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::punctuated::Punctuated;
use syn::{Error, Expr, ExprLit, FnArg, GenericParam, ItemFn, Lit, ReturnType, Token, Type, parse::Parser};

use direct::Family;
use names::Variant;
use rates::Rate;

/// Declares a GL command.
///
/// ```text
/// #[command("glLight{f,i}{,v}", listed)]
/// fn light(cx: &mut Context, light: LightIndex, setting: Setting) -> Result { ... }
/// ```
///
/// Each name gets a C entry point that finds the context, guards against panics, converts the arguments through
/// `Arg` and raises the function's error. `gl.xml` gives its aliases, and the versions and extensions that have it.
/// `rates.rs` names the commands whose entry points do less, for speed, and `direct.rs` those that get more of them
/// for EXT_direct_state_access.
///
/// Braces in a name list alternatives:
///
/// | Group | Effect |
/// |---|---|
/// | `{2,3,4}` | Sets the const parameter `N` |
/// | `{b,s,i,ub,us,ui,f,d}` | Sets the type parameter `T`, and the type that a `Setting` arrives in |
/// | `{,v}` | Without the `v`, arrays and settings arrive as scalars. In every other name they arrive by pointer |
///
/// | Flag | Effect |
/// |---|---|
/// | `listed` | Display lists record the converted arguments, which must own their data |
/// | `captures` | The function records itself in lists through `Context::capture` or `record`, with the memory that it needs |
/// | `anywhere` | Legal between `glBegin` and `glEnd` |
#[proc_macro_attribute]
pub fn command(attribute: proc_macro::TokenStream, item: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let function = syn::parse_macro_input!(item as ItemFn);
    let entries = Declaration::parse(attribute.into())
        .and_then(|declaration| declaration.entries(&function))
        .unwrap_or_else(Error::into_compile_error);
    // GL decides how many arguments a command has.
    quote!(#[allow(clippy::too_many_arguments)] #function #entries).into()
}

#[derive(Default)]
struct Declaration {
    variants: Vec<Variant>,
    /// `listed` or `captures`, which name the function of `dispatch` to call.
    dispatch: Option<Ident>,
    anywhere: bool,
}

impl Declaration {
    fn parse(attribute: TokenStream) -> syn::Result<Self> {
        let mut declaration = Self::default();
        for item in Punctuated::<Expr, Token![,]>::parse_terminated.parse2(attribute)? {
            match &item {
                Expr::Lit(ExprLit { lit: Lit::Str(pattern), .. }) => {
                    declaration.variants.extend(names::expand(&pattern.value()));
                }
                Expr::Path(flag) if flag.path.is_ident("listed") || flag.path.is_ident("captures") => {
                    declaration.dispatch = flag.path.get_ident().cloned();
                }
                Expr::Path(flag) if flag.path.is_ident("anywhere") => declaration.anywhere = true,
                _ => return Err(Error::new_spanned(item, "expected a name, `listed`, `captures` or `anywhere`")),
            }
        }
        Ok(declaration)
    }

    fn entries(&self, function: &ItemFn) -> syn::Result<TokenStream> {
        let mut entries = TokenStream::new();
        for variant in &self.variants {
            entries.extend(self.entry(function, variant, &variant.name, None)?);
            for (name, family) in direct::forms(&variant.name) {
                entries.extend(self.entry(function, variant, &name, Some(family))?);
            }
        }
        Ok(entries)
    }

    fn entry(
        &self,
        function: &ItemFn,
        variant: &Variant,
        name: &str,
        direct: Option<&Family>,
    ) -> syn::Result<TokenStream> {
        let signature = &function.sig;
        let (mut raw, mut converted, mut names) = (Vec::new(), Vec::new(), Vec::new());
        for (index, input) in signature.inputs.iter().skip(1).enumerate() {
            let FnArg::Typed(input) = input else { return Err(Error::new_spanned(input, "expected an argument")) };
            let (parameters, conversion) = argument(index, &input.ty, variant)?;
            raw.extend(parameters);
            converted.push(conversion);
            names.push(format_ident!("a{index}"));
        }

        let scalar = variant.scalar.map(|scalar| format_ident!("{scalar}")).map(|scalar| quote!(type T = #scalar;));
        let count = variant.count.map(|count| quote!(const N: usize = #count;));
        let generics = signature.generics.params.iter().map(|parameter| match parameter {
            GenericParam::Const(_) => quote!(N),
            _ => quote!(T),
        });
        let outcome = match &signature.output {
            ReturnType::Default => quote!(()),
            ReturnType::Type(_, outcome) => quote!(#outcome),
        };
        let (ident, anywhere) = (&signature.ident, self.anywhere);
        let dispatch = self.dispatch.clone().unwrap_or(format_ident!("unlisted"));
        let (command, is_listed) = (format_ident!("{name}"), self.dispatch.is_some());
        let rate = Rate::of(&variant.name);
        let (mut run, mut prelude) = (quote!(#ident::<#(#generics),*>(cx, #(#names),*)), quote!());
        if let Some(family) = direct {
            prelude = selection(family, &mut raw)?;
            converted.push(quote!(selector));
            names.push(format_ident!("selector"));
            let select = if dispatch == "captures" { quote!(around_recording) } else { quote!(around) };
            let outcome = quote!(crate::boundary::Outcome::into_result(#run));
            run = quote!(crate::commands::direct::Selector::#select(selector, cx, |cx| #outcome));
        }
        let (raw_names, raw_types): (Vec<_>, Vec<_>) = raw.into_iter().unzip();
        let prototype = quote!((#(#raw_names: #raw_types),*) -> crate::boundary::RawOutcome<#outcome>);
        // Entering again with the traps masked keeps one copy of the command.
        let trap_check = rate.looks_for_traps(variant.scalar).then(|| {
            quote! {
                #[cold]
                #[inline(never)]
                unsafe extern "C" fn without_traps #prototype {
                    // SAFETY: the arguments go on unchanged.
                    vk_backend::host::with_quiet_floats(|| unsafe { entry(#(#raw_names),*) })
                }
                if vk_backend::host::traps_floats() {
                    // SAFETY: as above.
                    return unsafe { without_traps(#(#raw_names),*) };
                }
            }
        });
        let rate = format_ident!("{}", rate.constant());
        Ok(quote! {
            #[allow(dead_code, unused_unsafe, clippy::all)]
            const _: () = {
                use crate::context::dispatch::Call;
                #scalar
                #count
                unsafe extern "C" fn entry #prototype {
                    let _aligned = vk_backend::host::AlignedStack::here();
                    #trap_check
                    #prelude
                    crate::context::dispatch::#dispatch::<#anywhere, { crate::context::dispatch::#rate }, _, _>(
                        Call::new(#name, crate::api::catalog::commands::#command, &COMMAND, &[#(Call::argument(#raw_names)),*]),
                        // SAFETY: the application passes what the specification requires of this command.
                        move |_api| unsafe { Ok((#(#converted,)*)) },
                        // SAFETY: as above.
                        |cx, (#(#names,)*)| unsafe { #run },
                    )
                }
                #[linkme::distributed_slice(crate::context::registry::COMMANDS)]
                static COMMAND: crate::context::registry::Command = crate::context::registry::Command {
                    name: #name,
                    entry: entry as *const (),
                    prototype: crate::api::catalog::commands::#command,
                    is_listed: #is_listed,
                    #[cfg(test)]
                    parameter_sizes: &[#(size_of::<#raw_types>()),*],
                };
            };
        })
    }
}

/// Turns a command's C parameters into its direct form's, and returns statements that make `selector` and the
/// arguments that the form lacks.
fn selection(family: &Family, raw: &mut Vec<(Ident, TokenStream)>) -> syn::Result<TokenStream> {
    let known = [("first", raw.first()), ("second", raw.get(1)), ("last", raw.last())];
    let known = known.into_iter().filter(|(word, _)| family.selector.contains(word));
    let (words, parameters): (Vec<_>, Vec<_>) =
        known.filter_map(|(word, parameter)| Some((format_ident!("{word}"), parameter?.0.clone()))).unzip();
    let added = (0..family.added).map(|index| (format_ident!("p{index}"), quote!(u32)));
    let lacking: Vec<_> = raw.splice(..family.implied.len(), added).map(|(name, _)| name).collect();
    let implied = family.implied.iter().map(|name| format_ident!("{name}"));
    let selector: Expr = syn::parse_str(family.selector)?;
    Ok(quote! {
        #(let #lacking = crate::gl::#implied;)*
        let selector = {
            use crate::commands::direct::selectors::*;
            #(let #words = #parameters;)*
            #selector
        };
    })
}

/// The C parameters that carry one Rust argument, and the expression that builds it from them.
fn argument(index: usize, ty: &Type, variant: &Variant) -> syn::Result<(Vec<(Ident, TokenStream)>, TokenStream)> {
    let part = |part: usize| format_ident!("a{index}_{part}");
    let (first, second) = (part(0), part(1));
    Ok(match ty {
        Type::Array(array) if variant.by_value => {
            let length = match &array.len {
                Expr::Lit(ExprLit { lit: Lit::Int(length), .. }) => length.base10_parse()?,
                other => variant.count.ok_or_else(|| Error::new_spanned(other, "the name gives no count"))?,
            };
            let (parts, element): (Vec<_>, _) = ((0..length).map(part).collect(), &array.elem);
            (parts.iter().map(|part| (part.clone(), quote!(#element))).collect(), quote!([#(#parts),*]))
        }
        Type::Path(path) if path.path.is_ident("Setting") && variant.by_value => {
            (vec![(part(0), quote!(u32)), (part(1), quote!(T))], quote!(Setting::scalar(_api, #first, #second)))
        }
        Type::Path(path) if path.path.is_ident("Setting") => {
            (vec![(part(0), quote!(u32)), (part(1), quote!(*const T))], quote!(Setting::read(_api, #first, #second)?))
        }
        _ => (
            vec![(part(0), quote!(<#ty as crate::boundary::Arg>::Raw))],
            quote!(<#ty as crate::boundary::Arg>::from_raw(#first)?),
        ),
    })
}
